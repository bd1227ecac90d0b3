// What one watcher has been told of a session, and what it is still owed.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "core/messages/session/message_session.h"
#include "engine/watch/watched_poses.h"
#include "posewire/v1/watch.pb.h"

namespace posewire {

// A step only leaves a note here. Poses are worked out when the reader is ready for them, so one
// that is not costs the session next to nothing. Not thread-safe.
class WatchFeed {
 public:
  // Older steps are forgotten while more events than this wait; the latest step is always kept.
  static constexpr size_t kMaxBacklog = 4096;

  explicit WatchFeed(WatchedPoses poses) : poses_(std::move(poses)) {}

  // `step` is null if nothing happened in it.
  void NoteStep(const std::shared_ptr<const v1::WatchedStep>& step, uint64_t dropped_events);
  void NoteRewind(uint64_t tick);

  // The next message, which `update` must be empty for.
  absl::Status Compose(MessageSession& session, v1::WatchResponse* update);

 private:
  std::shared_ptr<const v1::WatchedStep> OfInterest(const v1::WatchedStep& step) const;
  void AddEnteredAndLeft(v1::WatchResponse* update);
  void AddBacklog(v1::WatchResponse* update);

  WatchedPoses poses_;

  // As of the last message.
  std::vector<uint64_t> present_;
  std::set<std::string> graphs_;

  // Since then.
  std::deque<std::shared_ptr<const v1::WatchedStep>> backlog_;
  size_t backlog_events_ = 0;
  uint64_t steps_ = 0;
  uint64_t missed_events_ = 0;
  std::optional<uint64_t> rewound_to_;
};

}  // namespace posewire
