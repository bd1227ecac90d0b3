// The background work on sessions: checkpoints, leases and expiry.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "server/engine/checkpoint_writer.h"

namespace posewire {

// Checkpoints have a thread of their own, so that a large one cannot make leases lapse. It starts
// no thread that the host's options leave nothing to do for. Thread-safe.
class Keeper {
 public:
  Keeper(Host& host, SessionTable& table, CheckpointWriter& writer);
  ~Keeper() { Stop(); }
  Keeper(const Keeper&) = delete;
  Keeper& operator=(const Keeper&) = delete;

  // Leases are still renewed after the first.
  void StopCheckpoints();
  void Stop();

  // False for a lease's length after this server failed to reach the store, when another owner's
  // silence may only mean that it could not either.
  bool TrustsSilence() const;

  // If this process has been paused for so long that its leases may have gone to others, waits a
  // moment for the store to say. Otherwise returns at once.
  void AwaitLeases();

 private:
  using Clock = Alarms::Clock;

  // False once `stop` is set.
  bool Rest(Clock::duration time, const bool& stop);
  void RunCheckpoints();
  void RunLeases();
  // Leaves those that it has not reached by `deadline` for the next time.
  void ExpireIdle(const std::vector<Hosted>& sessions, Clock::time_point deadline);
  absl::Status RenewLeases(const std::vector<Hosted>& sessions);
  absl::Status ExpireOrphans();

  Host& host_;
  SessionTable& table_;
  CheckpointWriter& writer_;
  const bool shared_;

  std::atomic<Clock::time_point> distrust_until_{};
  // Until when the leases are known to hold. The far future while the store is out of reach.
  std::atomic<Clock::time_point> confirmed_until_{Clock::time_point::max()};
  Clock::time_point renew_after_;

  std::mutex mutex_;
  std::condition_variable changed_;
  bool stop_checkpoints_ = false;
  bool stop_leases_ = false;
  std::thread checkpoints_;
  std::thread leases_;
};

}  // namespace posewire
