// What an engine tells its host, which has the logs and the metrics.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "core/messages/session/message_session.h"

namespace posewire {

// Called from any thread, often with a session held, so each must be brief.
class Observer {
 public:
  virtual ~Observer() = default;

  // `what` is a phrase such as "session created".
  virtual void OnSessionEvent(const std::string& session, const std::string& what) = 0;

  // Something failed that no caller is waiting for, such as a write to a recording.
  virtual void OnSessionFault(const std::string& session, const std::string& what,
                              const absl::Status& cause) = 0;

  // The server's clock stepped a session, this long after the tick was due.
  virtual void OnClockTick(int64_t late_ns, const StepTimings& timings) = 0;

  // A clock fell so far behind that it gave up this many ticks.
  virtual void OnTicksMissed(int64_t count) = 0;

  // A limit turned away a query, some events or a queued command, without failing a call.
  virtual void OnLimitPassed(std::string_view limit) = 0;
};

}  // namespace posewire
