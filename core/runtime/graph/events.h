// What a step tells the game.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace posewire {

// Numbered as in the API.
enum class EventKind : uint8_t {
  kNotify = 1,
  kBegin,
  kEnd,
  kStateEntered,
  kStateExited,
  kMontageBlendingOut,
  kMontageFinished,
  kMontageInterrupted,
};

// The node or montage that sends an event.
struct EventSource {
  int64_t order = 0;  // Among the character's sources; montages are negative.
  const std::string* name = nullptr;
  double weight = 0;
};

// Its names belong to the compiled graph.
struct Event {
  uint64_t character = 0;
  int epoch = 0;
  uint32_t serial = 0;
  EventSource source;
  EventKind kind = EventKind::kNotify;
  const std::string* name = nullptr;
  float fraction = 0;
};

// The part of a tick, from 0 to 1, in which one of a character's windows was open.
struct WindowSpan {
  uint64_t character = 0;
  int name = 0;  // Among the graph's window names.
  float from = 0;
  float to = 1;
};

// Collects one step's events.
class EventSink {
 public:
  void Clear();

  // Once a character has sent this many, a clip's further whole passes are counted and not
  // reported. At twice as many, so is every notify that is not a window.
  void set_allowance(size_t events) { allowance_ = events; }

  // Whose events follow.
  void SetCharacter(uint64_t character, int epoch) {
    character_ = character;
    epoch_ = epoch;
    sent_ = 0;
    open_spans_.clear();
  }

  void Send(const EventSource& source, EventKind kind, const std::string& name,
            double fraction = 0);

  bool over_budget() const { return sent_ >= allowance_; }
  void Drop(uint64_t count) { dropped_ += count; }

  // `window` tells one clock's windows apart. Opening an open span does nothing.
  void OpenSpan(int64_t clock, const void* window, int name, double fraction);
  void CloseSpan(int64_t clock, const void* window, double fraction);

  // Adds what another sink has collected of later characters.
  void Append(const EventSink& later);

  // Puts the events in the order that the API promises.
  void Sort();

  const std::vector<Event>& events() const { return events_; }
  const std::vector<WindowSpan>& spans() const { return spans_; }
  uint64_t dropped() const { return dropped_; }

 private:
  struct OpenWindow {
    int64_t clock;
    const void* window;
    size_t span;
  };

  std::vector<OpenWindow>::iterator FindSpan(int64_t clock, const void* window);

  uint64_t character_ = 0;
  int epoch_ = 0;
  size_t sent_ = 0;
  size_t allowance_ = 0;
  std::vector<Event> events_;
  std::vector<WindowSpan> spans_;
  std::vector<OpenWindow> open_spans_;
  uint64_t dropped_ = 0;
};

}  // namespace posewire
