// The rates at which callers start and waste calls.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "common/mutex.h"
#include "engine/limits/limits.h"

namespace posewire {

// Allows `rate` a second, and `burst` at once.
class TokenBucket {
 public:
  using Clock = std::chrono::steady_clock;

  TokenBucket(double rate, double burst) : rate_(rate), burst_(burst), tokens_(burst) {}

  // False, with nothing taken, if it is empty.
  bool Take(Clock::time_point now);

 private:
  double rate_;
  double burst_;
  double tokens_;
  Clock::time_point filled_;
};

// How a call ended before any reply.
enum class Unanswered : uint8_t {
  kFailed,      // On its merits, which is never waste.
  kOverloaded,  // It ran out of time, or of room.
  kWasted,      // Its caller cancelled it, or had no right to make it.
};

// A caller is an IP address. Even a call that is refused costs gRPC its work, so the only way to
// slow a flood is to end its connection, and to make the caller's next ones wait. The caller's
// other connections go on. Thread-safe.
class Callers {
 public:
  using Clock = TokenBucket::Clock;
  class Connection;

  // After a connection has been ended, its caller's new ones wait until this long after that. A
  // proxy's health check, which is given a second, still passes.
  static constexpr auto kPause = std::chrono::milliseconds(750);
  // The first one, if it comes this soon, is most likely the same program again. Its wait doubles
  // each time, which would be too hard on others who share the address.
  static constexpr auto kAtOnce = std::chrono::milliseconds(250);
  static constexpr auto kFirstLongPause = std::chrono::seconds(2);
  static constexpr auto kLongestPause = std::chrono::seconds(8);
  // Connections that are made within this time are on probation until it has passed.
  static constexpr auto kProbation = std::chrono::seconds(20);
  // A host has about one unanswered call for each match. With more than this many, it is the
  // connection's own fault that they run out of time or room. It is all that probation allows.
  static constexpr uint64_t kManyUnanswered = 256;

  explicit Callers(const Limits& limits) : limits_(limits) {}

  std::shared_ptr<Connection> Connect(const std::string& host, Clock::time_point now);

  // Forgets the callers that have neither a connection nor a probation.
  void Sweep(Clock::time_point now);

 private:
  struct Caller {
    // Notes a new connection, and says when it may be served.
    Clock::time_point Admit(Clock::time_point now);

    TokenBucket calls;
    TokenBucket waste;
    Clock::time_point last_ended{};
    Clock::duration long_pause{};
    bool has_reconnected = false;
    Clock::time_point probation_until{};
    // Of its connections that began on probation.
    uint64_t unanswered = 0;
  };

  const Limits limits_;
  Mutex mutex_;
  std::map<std::string, std::shared_ptr<Caller>> callers_ ABSL_GUARDED_BY(mutex_);
};

// It must not outlive its Callers.
class Callers::Connection {
 public:
  Connection(Callers& callers, std::shared_ptr<Caller> caller, Clock::time_point now);

  // Nothing of it is to be read before then.
  Clock::time_point served_from() const { return served_from_; }

  // Whether or not it refuses the call, one of the next two must follow.
  absl::Status BeginCall(Clock::time_point now);
  void NoteAnswered();
  // Fails, once, if the connection is now to be ended.
  absl::Status NoteUnanswered(Unanswered how, Clock::time_point now);

 private:
  bool OnProbation(Clock::time_point now) const {
    return began_on_probation_ && now < caller_->probation_until;
  }
  void Uncount();

  // Its mutex guards all below.
  Callers& callers_;
  const std::shared_ptr<Caller> caller_;
  const Clock::time_point served_from_;
  const bool began_on_probation_;
  // What it may waste whatever its caller's other connections do.
  TokenBucket own_waste_;
  uint64_t unanswered_ = 0;
  bool ended_ = false;
};

}  // namespace posewire
