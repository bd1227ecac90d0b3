#include "server/telemetry/log.h"

#include <spdlog/logger.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <memory>

#include "absl/strings/str_format.h"
#include "core/base/utf8.h"

namespace posewire {
namespace {

class Logs {
 public:
  Logs() { Configure(LogLevel::kInfo, LogFormat::kJson); }

  void Configure(LogLevel least, LogFormat format) {
    format_ = format;
    logger_.set_level(SpdlogLevel(least));
    logger_.set_pattern(format == LogFormat::kJson
                            ? R"({"time":"%Y-%m-%dT%H:%M:%S.%fZ","level":"%l",%v})"
                            : "time=%Y-%m-%dT%H:%M:%S.%fZ level=%l %v",
                        spdlog::pattern_time_type::utc);
  }

  void Write(LogLevel level, std::string_view message, LogFields fields) {
    if (!logger_.should_log(SpdlogLevel(level))) return;
    logger_.log(SpdlogLevel(level), FormatLogFields(format_, message, fields));
  }

 private:
  static spdlog::level::level_enum SpdlogLevel(LogLevel level) {
    return static_cast<spdlog::level::level_enum>(spdlog::level::debug + static_cast<int>(level));
  }

  spdlog::logger logger_{"posewire", std::make_shared<spdlog::sinks::stderr_sink_mt>()};
  LogFormat format_ = LogFormat::kJson;
};

// Never destroyed, since gRPC's threads may log while the process exits.
Logs& TheLogs() {
  static Logs* const logs = new Logs;
  return *logs;
}

std::string JsonString(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const auto [code, size] = FirstCharacter(text);
    if (!code || IsControlCharacter(*code)) {
      constexpr char32_t kReplacement = 0xfffd;
      absl::StrAppendFormat(&quoted, "\\u%04x", static_cast<uint32_t>(code.value_or(kReplacement)));
    } else {
      if (*code == '"' || *code == '\\') quoted += '\\';
      quoted += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return quoted + '"';
}

std::string LogField(LogFormat format, std::string_view key, std::string_view value) {
  return (format == LogFormat::kJson ? JsonString(key) + ":" : std::string(key) + "=") +
         JsonString(value);
}

}  // namespace

void ConfigureLogs(LogLevel least, LogFormat format) { TheLogs().Configure(least, format); }

void Log(LogLevel level, std::string_view message, LogFields fields) {
  TheLogs().Write(level, message, fields);
}

std::string FormatLogFields(LogFormat format, std::string_view message, LogFields fields) {
  std::string text = LogField(format, "message", message);
  for (const auto& [key, value] : fields) {
    text += format == LogFormat::kJson ? ',' : ' ';
    text += LogField(format, key, value);
  }
  return text;
}

}  // namespace posewire
