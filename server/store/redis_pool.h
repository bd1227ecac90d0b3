// Connections to one Redis, made as they are needed and again after they break.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "common/mutex.h"
#include "server/store/redis_connection.h"

namespace posewire {

// Thread-safe. While Redis is out of reach one caller at a time tries it, and the others fail
// quickly, so that threads do not pile up behind its timeouts.
class RedisPool {
 public:
  RedisPool(RedisSettings settings, const char* script)
      : settings_(std::move(settings)), script_(script) {}

  // Runs the script once at most: it is not sent again after a failure.
  absl::StatusOr<RedisReply> Evaluate(std::span<const std::string> arguments);

 private:
  using Connection = std::unique_ptr<RedisConnection>;

  // Connects first if `connection` is null.
  absl::StatusOr<RedisReply> EvaluateOn(Connection& connection,
                                        std::span<const std::string> arguments) const;

  const RedisSettings settings_;
  const char* script_;

  Mutex mutex_;
  CondVar probe_ended_;
  std::vector<Connection> idle_ ABSL_GUARDED_BY(mutex_);
  // Why Redis is thought to be out of reach, or OK.
  absl::Status outage_ ABSL_GUARDED_BY(mutex_);
  bool probing_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace posewire
