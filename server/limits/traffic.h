// The calls that are open, and the messages that the server holds for them.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "common/mutex.h"
#include "engine/limits/limits.h"

namespace posewire {

// Keeps both within their limits, and gives no connection more than a part of either, so that the
// one that causes an overload is the one that is refused. Thread-safe.
class Traffic {
 public:
  class Ticket;

  // Messages up to this size are bounded by the number of calls, and cost no lock.
  static constexpr uint64_t kUncountedBytes = 16 << 10;
  // A connection may hold one part in this many of `buffered_bytes`, or else one message.
  static constexpr uint64_t kShares = 4;

  explicit Traffic(const Limits& limits) : limits_(limits) {}

  uint64_t open_calls() const;
  uint64_t buffered_bytes() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Connection {
    uint64_t calls = 0;
    uint64_t request_bytes = 0;
    std::atomic<uint64_t> reply_bytes = 0;
    // Each job holds a copy.
    std::shared_ptr<void> loose_jobs = std::make_shared<char>();
  };

  // Cancels the calls whose replies have been unread since before `cutoff`, oldest first, until
  // `wanted` more bytes fit.
  void Shed(uint64_t wanted, Clock::time_point cutoff) POSEWIRE_REQUIRES(mutex_);

  const Limits limits_;
  mutable Mutex mutex_;
  std::map<std::string, Connection> connections_ ABSL_GUARDED_BY(mutex_);
  std::map<std::string, uint64_t> watches_by_token_ ABSL_GUARDED_BY(mutex_);
  std::list<Ticket*> unread_ ABSL_GUARDED_BY(mutex_);
  uint64_t calls_ ABSL_GUARDED_BY(mutex_) = 0;
  uint64_t bytes_ ABSL_GUARDED_BY(mutex_) = 0;
};

// One call's part. It holds a request or a reply, never both. One thread at a time.
class Traffic::Ticket {
 public:
  // `shed` cancels the call with this refusal. It runs on any thread, and must not use the traffic.
  Ticket(Traffic& traffic, std::function<void(const absl::Status&)> shed)
      : traffic_(traffic), shed_(std::move(shed)) {}
  ~Ticket();
  Ticket(const Ticket&) = delete;
  Ticket& operator=(const Ticket&) = delete;

  // The rest may be called only after this has succeeded. `watch_token` tells the call's watch
  // token from others, and is empty if it has none.
  absl::Status Open(const std::string& peer, const std::string& watch_token);

  // May be called again with a better figure.
  absl::Status HoldRequest(uint64_t bytes) {
    return bytes <= kUncountedBytes ? absl::OkStatus() : CountRequest(bytes);
  }

  // Fails if the connection has left its whole share unread.
  absl::Status CheckRoomForReply() const;

  // The work is done by now, so room is made by shedding older replies.
  void HoldReply(uint64_t bytes) { bytes <= kUncountedBytes ? Release() : CountReply(bytes); }

  void Release();

  // Counts a job of the connection that waits for no session, for as long as the result is held.
  std::shared_ptr<void> CountLooseJob() const { return connection_->loose_jobs; }
  int64_t loose_jobs() const { return connection_->loose_jobs.use_count() - 1; }

 private:
  friend class Traffic;

  absl::Status CountRequest(uint64_t bytes);
  void CountReply(uint64_t bytes);
  // `traffic` is its own, under the name by which the caller has locked it.
  void Uncount(Traffic& traffic) POSEWIRE_REQUIRES(traffic.mutex_);

  Traffic& traffic_;
  const std::function<void(const absl::Status&)> shed_;
  std::string peer_;
  std::string watch_token_;
  Connection* connection_ = nullptr;
  // False if the three below are certainly empty, which they are not safe to read for.
  bool counted_ = false;
  uint64_t bytes_ = 0;
  std::optional<std::list<Ticket*>::iterator> place_among_unread_;
  Clock::time_point unread_since_;
};

}  // namespace posewire
