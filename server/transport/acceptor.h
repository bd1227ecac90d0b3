// Accepts connections for gRPC, whose own listener neither bounds their number nor, in 1.51, ever
// accepts again once the process has run out of descriptors.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <optional>
#include <thread>
#include <vector>

#include "absl/status/status.h"
#include "server/transport/connection_table.h"

namespace posewire {

// While there is no room, connections wait in the system's backlog.
class Acceptor {
 public:
  // Both run on the acceptor's thread.
  struct Callbacks {
    std::function<void(Descriptor socket)> serve;
    // Whether a new connection would have to wait, each time that this changes.
    std::function<void(bool full)> on_full;
  };

  // The table must outlive it.
  Acceptor(std::vector<Descriptor> listeners, ConnectionTable& table, Callbacks callbacks);
  // Closes the listeners.
  ~Acceptor();
  Acceptor(const Acceptor&) = delete;
  Acceptor& operator=(const Acceptor&) = delete;

  absl::Status Start();

 private:
  using Clock = ConnectionTable::Clock;
  enum class Round : uint8_t { kAccepted, kNobodyWaits, kNoRoom };

  void Run();
  Round AcceptOne();
  void ServeThoseDue();
  // Ends early when it is to stop, or with `for_connection` when one waits, and says if it did.
  bool Wait(std::chrono::milliseconds time, bool for_connection) const;

  const std::vector<Descriptor> listeners_;
  ConnectionTable& table_;
  const Callbacks callbacks_;
  // Accepted, but not to be read before their time.
  std::multimap<Clock::time_point, Descriptor> paused_;
  size_t next_listener_ = 0;
  const Descriptor wake_;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace posewire
