// One call's wait for a server that is away.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "client/sdk/remote/connection.h"
#include "core/base/outcome.h"

namespace posewire {

// For one call, on one thread. It must not outlive the session's name.
class Retry {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Retry(Connection& connection, std::string_view session = {})
      : Retry(connection, session, connection.options().recovery_timeout) {}
  Retry(Connection& connection, std::string_view session, Clock::duration patience)
      : connection_(connection), session_(session), patience_(patience) {}

  // Whether to try again after this outcome. If so, it has waited a moment.
  bool Again(const absl::Status& outcome);

  // Calls `attempt` until it is not worth another, and gives its last result.
  template <typename Attempt>
  auto Run(Attempt attempt) {
    auto result = attempt();
    while (Again(StatusIn(result))) result = attempt();
    if (result.ok()) Succeed();
    return result;
  }

  // From now on it tries only once more.
  void StopWaiting() { patience_ = {}; }

  // Waits a little longer each time, by a random amount, so that rivals fall out of step.
  void BackOff();

  // Reports the recovery, if there was anything to recover from.
  void Succeed() const;
  void NoteReplayedStep() { ++replayed_steps_; }

  // An attempt has failed in a way that leaves its effect unknown.
  void NoteInterruption();
  bool interrupted() const { return interrupted_; }
  // Since the first that did.
  Clock::duration waited() const;

 private:
  Connection& connection_;
  std::string_view session_;
  Clock::duration patience_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point broken_at_;
  bool has_failed_ = false;
  bool interrupted_ = false;
  int back_offs_ = 0;
  uint64_t replayed_steps_ = 0;
};

}  // namespace posewire
