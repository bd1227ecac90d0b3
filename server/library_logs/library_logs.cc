#include "server/library_logs/library_logs.h"

#include <grpcpp/version_info.h>

#include <atomic>
#include <cstdlib>
#include <ctime>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "google/protobuf/stubs/common.h"
#include "server/telemetry/log.h"

// Each had a hook of its own until it took to Abseil's log.
#define POSEWIRE_GRPC_HAS_HOOK (GRPC_CPP_VERSION_MAJOR == 1 && GRPC_CPP_VERSION_MINOR < 65)
#define POSEWIRE_PROTOBUF_HAS_HOOK (GOOGLE_PROTOBUF_VERSION < 4022000)

#if POSEWIRE_GRPC_HAS_HOOK
#include <grpc/support/log.h>
#endif
#if POSEWIRE_PROTOBUF_HAS_HOOK
#include "google/protobuf/stubs/logging.h"
#else
#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/log/log_sink.h"
#include "absl/log/log_sink_registry.h"
#endif

namespace posewire {
namespace {

// Each failed handshake is an error to gRPC, and anyone can cause those.
bool IsFirstThisSecond() {
  static std::atomic<std::time_t> last = 0;
  const std::time_t now = std::time(nullptr);
  return last.exchange(now) != now;
}

// After a fatal one, the library aborts.
void LogForGrpc(const std::string& text, bool error, bool fatal) {
  // It quotes headers that it finds fault with.
  const std::string lower = absl::AsciiStrToLower(text);
  const bool secret =
      absl::StrContains(lower, "authorization") || absl::StrContains(lower, "bearer");
  const bool warn = fatal || (error && IsFirstThisSecond());
  Log(warn ? LogLevel::kWarning : LogLevel::kDebug, "gRPC reports",
      {{"text", secret ? "(withheld: it may hold a token)" : text}});
  if (fatal) FlushLogs();
}

// Its errors are about a caller's bytes, and that caller is told.
void LogForProtobuf(const std::string& text, bool fatal) {
  Log(fatal ? LogLevel::kError : LogLevel::kDebug, "protobuf reports", {{"text", text}});
  if (fatal) FlushLogs();
}

#if !POSEWIRE_PROTOBUF_HAS_HOOK
class AbseilSink final : public absl::LogSink {
 public:
  void Send(const absl::LogEntry& entry) override {
    const std::string text(entry.text_message());
    const bool fatal = entry.log_severity() == absl::LogSeverity::kFatal;
    if (absl::StrContains(entry.source_filename(), "google/protobuf/")) {
      LogForProtobuf(text, fatal);
    } else {
      LogForGrpc(text, entry.log_severity() == absl::LogSeverity::kError, fatal);
    }
  }
};
#endif

}  // namespace

void CaptureLibraryLogs() {
  // Traces dump every byte of a call, tokens included.
  unsetenv("GRPC_TRACE");
#if POSEWIRE_GRPC_HAS_HOOK
  gpr_set_log_function([](gpr_log_func_args* entry) {
    LogForGrpc(entry->message, entry->severity == GPR_LOG_SEVERITY_ERROR,
               absl::StartsWithIgnoreCase(entry->message, "assertion failed"));
  });
#endif
#if POSEWIRE_PROTOBUF_HAS_HOOK
  google::protobuf::SetLogHandler(
      [](google::protobuf::LogLevel level, const char*, int, const std::string& text) {
        LogForProtobuf(text, level == google::protobuf::LOGLEVEL_FATAL);
      });
#else
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kInfinity);
  // Never destroyed, since gRPC's threads may log while the process exits.
  absl::AddLogSink(new AbseilSink);
  absl::InitializeLog();
#endif
}

}  // namespace posewire
