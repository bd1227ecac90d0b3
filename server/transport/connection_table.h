// The connections of one listener.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "common/mutex.h"
#include "server/limits/callers.h"
#include "server/transport/socket.h"

namespace posewire {

struct ConnectionOptions {
  Limits limits;
  // A connection that has been idle for this long gives way when there is no room for another.
  std::chrono::milliseconds least_idle_time{500};
  // Told why the server has ended a connection, on any thread.
  std::function<void(const Peer&, const absl::Status&)> on_ended;
};

// Keeps their number within the limit, and within the descriptors that the process can spare. Only
// the accepting thread may change it; the const methods are thread-safe.
class ConnectionTable {
 public:
  using Clock = Callers::Clock;

  struct Entry {
    const Peer peer;
    const SocketReference socket;
    const std::shared_ptr<Callers::Connection> rates;
    // It is idle without calls that were admitted. Health checks and reflection need no token, so
    // they keep no connection open.
    std::atomic<uint64_t> admitted_calls = 0;
    std::atomic<Clock::time_point> idle_since{};
    bool evicted = false;
  };

  explicit ConnectionTable(ConnectionOptions options)
      : options_(std::move(options)), callers_(options_.limits) {}

  // For one more connection.
  enum class Room : uint8_t { kFree, kHeldByIdle, kNone };
  Room FindRoom(Clock::time_point now);

  // Ends the longest idle, of those that have been so for long enough. gRPC then soon closes them.
  void EvictIdle(Clock::time_point now);

  // Returns when gRPC may have the connection.
  Clock::time_point Add(const Accepted& accepted, Clock::time_point now);

  // Null once it has closed.
  std::shared_ptr<Entry> Find(const Peer& peer) const;

  // Ends the connection if its caller has now wasted too many calls.
  void NoteUnanswered(const Entry& entry, Unanswered how) const;

 private:
  uint64_t Capacity() const;
  void ForgetClosed(Clock::time_point now);

  const ConnectionOptions options_;
  Callers callers_;
  // gRPC does not say when it closes one, so this is swept when it seems full, or has doubled.
  std::vector<std::shared_ptr<Entry>> entries_;
  size_t sweep_at_ = 0;
  mutable Mutex mutex_;
  std::map<Peer, std::shared_ptr<Entry>> by_peer_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace posewire
