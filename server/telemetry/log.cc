#include "server/telemetry/log.h"

#include <spdlog/async.h>
#include <spdlog/async_logger.h>
#include <spdlog/logger.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <memory>
#include <nlohmann/json.hpp>
#include <system_error>
#include <thread>

namespace posewire {
namespace {

constexpr size_t kQueuedEntries = 4096;

// A file has no reader to wait for, and written directly it keeps the last words of a crash.
bool LogsGoToAFile() {
  struct stat facts{};
  return fstat(STDERR_FILENO, &facts) == 0 && S_ISREG(facts.st_mode);
}

class Logs {
 public:
  Logs() { Configure(LogLevel::kInfo, LogFormat::kJson); }

  void Configure(LogLevel least, LogFormat format) {
    format_ = format;
    logger_->set_level(SpdlogLevel(least));
    logger_->set_pattern(format == LogFormat::kJson
                             ? R"({"time":"%Y-%m-%dT%H:%M:%S.%fZ","level":"%l",%v})"
                             : "time=%Y-%m-%dT%H:%M:%S.%fZ level=%l %v",
                         spdlog::pattern_time_type::utc);
  }

  void StartQueue() {
    try {
      queue_ = std::make_shared<spdlog::details::thread_pool>(kQueuedEntries, /*threads_n=*/1);
    } catch (const std::system_error&) {
      // The server will find no thread either, and must be able to say so.
      return;
    }
    logger_ =
        std::make_shared<spdlog::async_logger>(logger_->name(), logger_->sinks().front(), queue_,
                                               spdlog::async_overflow_policy::overrun_oldest);
  }

  bool Flush() {
    if (queue_ == nullptr) return true;
    // Once the writer has taken this from the queue, it has written all that came before.
    logger_->flush();
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    while (queue_->queue_size() > 0) {
      if (std::chrono::steady_clock::now() > deadline) return false;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return true;
  }

  uint64_t dropped() const { return queue_ == nullptr ? 0 : queue_->overrun_counter(); }

  void Write(LogLevel level, std::string_view message, LogFields fields) {
    if (!logger_->should_log(SpdlogLevel(level))) return;
    logger_->log(SpdlogLevel(level), FormatLogFields(format_, message, fields));
  }

 private:
  static spdlog::level::level_enum SpdlogLevel(LogLevel level) {
    return static_cast<spdlog::level::level_enum>(spdlog::level::debug + static_cast<int>(level));
  }

  // Null while entries are written directly.
  std::shared_ptr<spdlog::details::thread_pool> queue_;
  std::shared_ptr<spdlog::logger> logger_ = std::make_shared<spdlog::logger>(
      "posewire", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  LogFormat format_ = LogFormat::kJson;
};

// Never destroyed, since gRPC's threads may log while the process exits.
Logs& TheLogs() {
  static Logs* const logs = new Logs;
  return *logs;
}

// All in ASCII, so that nothing in it can act on a terminal. What is not UTF-8 becomes U+FFFD.
std::string JsonString(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

std::string LogField(LogFormat format, std::string_view key, std::string_view value) {
  return (format == LogFormat::kJson ? JsonString(key) + ":" : std::string(key) + "=") +
         JsonString(value);
}

}  // namespace

void ConfigureLogs(LogLevel least, LogFormat format) {
  if (!LogsGoToAFile()) TheLogs().StartQueue();
  TheLogs().Configure(least, format);
}

void Log(LogLevel level, std::string_view message, LogFields fields) {
  TheLogs().Write(level, message, fields);
}

bool FlushLogs() { return TheLogs().Flush(); }

uint64_t DroppedLogEntries() { return TheLogs().dropped(); }

std::string FormatLogFields(LogFormat format, std::string_view message, LogFields fields) {
  std::string text = LogField(format, "message", message);
  for (const auto& [key, value] : fields) {
    text += format == LogFormat::kJson ? ',' : ' ';
    text += LogField(format, key, value);
  }
  return text;
}

}  // namespace posewire
