// What has happened since a watcher's last message.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <utility>

#include "engine/watch/watched_characters.h"
#include "posewire/v1/watch.pb.h"

namespace posewire {

// A step only leaves a note here. Poses are worked out when the reader is ready for them, so one
// that is not costs the session next to nothing. Not thread-safe.
class WatchNews {
 public:
  using Characters = std::shared_ptr<const WatchedCharacters>;

  // Older steps are forgotten while more events than this wait; the latest step is always kept.
  static constexpr size_t kMaxBacklog = 4096;

  explicit WatchNews(Characters characters) : characters_(std::move(characters)) {}

  // `step` is null if nothing happened in it.
  void NoteStep(const std::shared_ptr<const v1::WatchedStep>& step, uint64_t dropped_events);
  void NoteRewind(uint64_t tick);
  void NoteChange(Characters characters);

  // Gives all the notes so far, and starts afresh.
  WatchNews Take() { return std::exchange(*this, WatchNews(characters_)); }

  void AddTo(v1::WatchResponse* update) const;

  const WatchedCharacters& characters() const { return *characters_; }
  std::optional<uint64_t> rewound_to() const { return rewound_to_; }

 private:
  std::shared_ptr<const v1::WatchedStep> OfInterest(const v1::WatchedStep& step) const;

  Characters characters_;
  bool changed_ = false;
  std::deque<std::shared_ptr<const v1::WatchedStep>> backlog_;
  size_t backlog_events_ = 0;
  uint64_t steps_ = 0;
  uint64_t missed_events_ = 0;
  std::optional<uint64_t> rewound_to_;
};

}  // namespace posewire
