#include "server/store/redis_pool.h"

#include "core/base/status.h"

namespace posewire {
namespace {

constexpr size_t kMostIdleConnections = 8;
// Long enough for a Redis that is back to answer another caller's attempt.
constexpr std::chrono::milliseconds kWaitForProbe(100);

}  // namespace

absl::StatusOr<RedisReply> RedisPool::Evaluate(std::span<const std::string> arguments) {
  MutexLock lock(mutex_);
  const auto until = std::chrono::steady_clock::now() + kWaitForProbe;
  while (!outage_.ok() && probing_ && probe_ended_.WaitUntil(mutex_, until)) continue;
  if (!outage_.ok() && probing_) return outage_;
  const bool is_probe = !outage_.ok();
  if (is_probe) probing_ = true;
  Connection connection;
  while (!connection && !idle_.empty()) {
    if (!idle_.back()->WasClosed()) connection = std::move(idle_.back());
    idle_.pop_back();
  }
  lock.Unlock();

  absl::StatusOr<RedisReply> reply = EvaluateOn(connection, arguments);

  lock.Lock();
  if (is_probe) probing_ = false;
  outage_ = absl::IsUnavailable(reply.status()) ? reply.status() : absl::OkStatus();
  // After a failover the others lead to the same dead or demoted Redis.
  if (!outage_.ok()) idle_.clear();
  if (reply.ok() && idle_.size() < kMostIdleConnections) idle_.push_back(std::move(connection));
  probe_ended_.SignalAll();
  return reply;
}

absl::StatusOr<RedisReply> RedisPool::EvaluateOn(Connection& connection,
                                                 std::span<const std::string> arguments) const {
  if (!connection) {
    POSEWIRE_ASSIGN_OR_RETURN(connection, RedisConnection::Open(settings_));
  }
  return connection->Evaluate(script_, arguments);
}

}  // namespace posewire
