// One connection to Redis, and its replies.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/store/redis_tls.h"
#include "server/store/redis_url.h"

struct redisContext;  // NOLINT(readability-identifier-naming): hiredis names it.

namespace posewire {

struct RedisSettings {
  RedisUrl url;
  // If given, it has the password.
  std::filesystem::path password_file;
  std::chrono::milliseconds timeout{};
  RedisTlsFiles tls;
};

// A reply's strings and numbers in order, however it was nested. A nil is an empty string.
using RedisReply = std::vector<std::string>;

// Not thread-safe. Failures are those of store.h.
class RedisConnection {
 public:
  // Connects, logs in and selects the database.
  static absl::StatusOr<std::unique_ptr<RedisConnection>> Open(const RedisSettings& settings);

  // Runs a script that takes no keys, first loading it if this Redis does not know it. After a
  // failure the connection must be dropped, since a late reply may still come.
  absl::StatusOr<RedisReply> Evaluate(const char* script, std::span<const std::string> arguments);

  // Runs one command. Nothing if Redis refuses it.
  absl::StatusOr<std::optional<RedisReply>> TryCommand(const std::vector<std::string>& words);

  // Whether Redis has closed it while it was idle. Does not block.
  bool WasClosed() const;

 private:
  struct Answer {
    RedisReply reply;
    // Not empty if Redis refused the command.
    std::string error;
  };

  RedisConnection(redisContext* context, const RedisSettings& settings);

  absl::Status LogIn(const RedisSettings& settings);
  absl::Status Send(std::span<const std::string> head, std::span<const std::string> tail);
  // Hands the reader of replies some more bytes.
  absl::Status Receive();
  absl::StatusOr<Answer> Ask(const std::vector<std::string>& head,
                             std::span<const std::string> tail = {});
  absl::Status Explain(const std::string& error) const;
  absl::Status Broken(int error_number) const;

  std::unique_ptr<redisContext, void (*)(redisContext*)> context_;
  // Null for plaintext.
  std::unique_ptr<RedisTls> tls_;
  std::string place_;
  std::chrono::milliseconds timeout_;
  std::string script_hash_;
};

}  // namespace posewire
