#include "server/access/tokens_file.h"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "core/base/status.h"
#include "server/telemetry/log.h"
#include "wire/secret_file.h"

namespace posewire {
namespace {

constexpr auto kPollInterval = std::chrono::milliseconds(400);

}  // namespace

absl::StatusOr<std::unique_ptr<TokensFile>> TokensFile::Follow(std::filesystem::path path,
                                                               Authorizer& authorizer) {
  std::unique_ptr<TokensFile> file(new TokensFile(std::move(path), authorizer));
  const Reading first = file->Read();
  POSEWIRE_ASSIGN_OR_RETURN(const size_t count, file->Apply(first));
  if (count == 0) {
    return absl::InvalidArgumentError(file->path_.string() +
                                      " has no tokens; give it lines of NAME ROLE TOKEN");
  }
  file->thread_ = std::jthread(
      [self = file.get(), first](const std::stop_token& stop) { self->Poll(stop, first); });
  return file;
}

TokensFile::Reading TokensFile::Read() const { return ReadSecretFile(path_); }

absl::StatusOr<size_t> TokensFile::Apply(const Reading& reading) {
  POSEWIRE_RETURN_IF_ERROR(reading.status());
  absl::StatusOr<Tokens> tokens = Tokens::Parse(*reading);
  if (!tokens.ok()) {
    return absl::InvalidArgumentError(path_.string() + ": " +
                                      std::string(tokens.status().message()));
  }
  const size_t count = tokens->holders().size();
  authorizer_.SetTokens(*std::move(tokens));
  return count;
}

void TokensFile::Poll(const std::stop_token& stop, Reading applied) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any timer;
  Reading previous = applied;
  while (!timer.wait_for(lock, stop, kPollInterval, [&] { return stop.stop_requested(); })) {
    const Reading reading = Read();
    // A file that is still changing may be half written.
    const bool settled = reading == std::exchange(previous, reading);
    if (!settled || reading == applied) continue;
    applied = reading;
    const absl::StatusOr<size_t> count = Apply(reading);
    ok_ = count.ok();
    if (count.ok()) {
      Log(*count > 0 ? LogLevel::kInfo : LogLevel::kWarning, "tokens reloaded",
          {{"count", std::to_string(*count)}});
    } else {
      Log(LogLevel::kError, "the tokens file is unusable, so the earlier tokens stay in force",
          {{"error", std::string(count.status().message())}});
    }
  }
}

}  // namespace posewire
