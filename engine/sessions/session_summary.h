// A copy of a session's description, for readers that must not wait for a step.
#pragma once

#include <chrono>
#include <string>

#include "common/mutex.h"
#include "engine/sessions/bounded_session.h"
#include "engine/sessions/writer_fence.h"
#include "posewire/v1/hosting.pb.h"

namespace posewire {

// One thread at a time publishes, and any may read.
class SessionSummary {
 public:
  // As of the last call that changed the session.
  struct Progress {
    uint64_t sequence = 0;
    uint64_t tick = 0;
    uint64_t oldest_tick = 0;
    double seconds = 0;
    size_t characters = 0;
    size_t watchers = 0;
    size_t memory_bytes = 0;
    bool steps_in_doubt = false;
  };

  // The fields that a step does not change.
  void PublishSettings(const SessionId& id, const BoundedSession& session, const WriterFence& fence,
                       double tick_rate, const std::string& recording);
  // Measures memory at most once a second, unless RemeasureMemory() has been called.
  void PublishProgress(const MessageSession& session, size_t watchers, bool steps_in_doubt);
  void RemeasureMemory() { measure_after_ = {}; }

  // Without the hash and the characters' ids.
  v1::SessionInfo Describe() const;
  // With them, for the publisher.
  v1::SessionInfo DescribeFully(const MessageSession& session) const;
  Progress progress() const;

 private:
  // These two are the publisher's alone.
  std::chrono::steady_clock::time_point measure_after_;
  size_t memory_bytes_ = 0;

  mutable Mutex mutex_;
  v1::SessionInfo settings_ ABSL_GUARDED_BY(mutex_);
  Progress progress_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace posewire
