// The reader's end of a watch.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "common/mutex.h"
#include "engine/scheduler/alarms.h"
#include "engine/scheduler/workers.h"
#include "posewire/v1/watch.pb.h"

namespace posewire {

// Decides when a message is due: the reader has asked, there is news, and the rate allows.
// Thread-safe.
class Watcher : public std::enable_shared_from_this<Watcher> {
 public:
  // A message; or nothing, or a failure, if the watch has ended.
  using Update = absl::StatusOr<std::optional<v1::WatchResponse>>;
  using Reader = std::function<void(Update)>;

  // Makes a message. With a failure the watch ends.
  using Composer = std::function<Update()>;

  // `compose` runs on a worker when a message is due, and calls Promise(). A `rate` of 0 sets no
  // limit.
  Watcher(Workers& workers, Alarms& alarms, const std::string& session, double rate,
          std::function<void(Watcher&)> compose);

  // Calls `reader` once, at once or later on another thread. Only one may wait at a time. It must
  // not call into the engine.
  void Next(Reader reader);

  // Ends the watch, with nothing more to read.
  void Cancel();

  // The rest is for the session, which calls it with its own lock held.

  // Something has happened since the last message.
  void Notify();
  bool has_news() const;

  // Promises a message that covers all the news so far. Flush() makes it.
  void Promise(Composer composer);

  // After what has been promised, the reader gets `status`. It goes out in Flush().
  void End(const absl::Status& status);
  bool ended() const;

  // Makes the promised messages in order, and hands a waiting reader what there is. Call it without
  // the session's lock.
  void Flush();

 private:
  void Deliver();
  void ScheduleIfDue() POSEWIRE_REQUIRES(mutex_);
  void PostCompose();

  Workers& workers_;
  Alarms& alarms_;
  // Not the session's own queue, so that no step waits for a watcher.
  const std::string queue_;
  const Alarms::Clock::duration period_;
  const std::function<void(Watcher&)> compose_;

  // Held while messages are made.
  Mutex composing_ ABSL_ACQUIRED_BEFORE(mutex_);
  mutable Mutex mutex_;
  Reader reader_ ABSL_GUARDED_BY(mutex_);
  // Each stays here until its message is in `offered_`.
  std::deque<Composer> promised_ ABSL_GUARDED_BY(mutex_);
  std::deque<v1::WatchResponse> offered_ ABSL_GUARDED_BY(mutex_);
  std::optional<absl::Status> end_ ABSL_GUARDED_BY(mutex_);
  bool has_news_ ABSL_GUARDED_BY(mutex_) = false;
  bool scheduled_ ABSL_GUARDED_BY(mutex_) = false;
  Alarms::Clock::time_point next_slot_ ABSL_GUARDED_BY(mutex_);
  // The last that it set, which may be as much as 100 s away.
  std::optional<Alarms::Id> alarm_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace posewire
