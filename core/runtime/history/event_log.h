// Events that outlive their step, and so own their names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/runtime/graph/events.h"

namespace posewire {

// A view of one event.
struct LoggedEvent {
  uint64_t character = 0;
  uint64_t tick = 0;
  EventKind kind = EventKind::kNotify;
  bool from_montage = false;  // Otherwise `source` is a node.
  float weight = 0;
  float fraction = 0;
  std::string_view name;
  std::string_view source;
};

// Its names stay the graph's.
LoggedEvent ViewOf(const Event& event, uint64_t tick);

class EventLog {
 public:
  // The most of one character's events that a frame keeps.
  static constexpr size_t kMaxPerCharacter = 64;
  // The kind of an event that stands for those past that.
  static constexpr auto kLeftOut = static_cast<EventKind>(0);

  void Clear();
  void Add(const LoggedEvent& event);
  // `events` are in order of character.
  void AddStep(const std::vector<Event>& events, uint64_t tick);

  size_t size() const { return entries_.size(); }
  // Its names end in a zero byte, and last until the log changes.
  LoggedEvent operator[](size_t index) const;

  size_t MemoryBytes() const { return entries_.capacity() * sizeof(Entry) + names_.capacity(); }

 private:
  struct Entry {
    uint64_t character;
    uint64_t tick;
    float weight;
    float fraction;
    uint32_t name_start;  // The source's name follows it.
    uint32_t name_size;
    uint32_t source_size;
    EventKind kind;
    bool from_montage;
  };

  std::vector<Entry> entries_;
  std::string names_;
};

}  // namespace posewire
