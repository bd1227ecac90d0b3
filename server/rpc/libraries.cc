#include "server/rpc/libraries.h"

#include <grpc/support/log.h>
#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <ctime>
#include <string>
#include <thread>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/synchronization/mutex.h"
#include "google/protobuf/stubs/logging.h"
#include "server/telemetry/log.h"

namespace posewire {
namespace {

// Each failed handshake is an error to gRPC, and anyone can cause those.
bool IsFirstThisSecond() {
  static std::atomic<std::time_t> last = 0;
  const std::time_t now = std::time(nullptr);
  return last.exchange(now) != now;
}

void LogForGrpc(gpr_log_func_args* entry) {
  // It quotes headers that it finds fault with.
  const std::string lower = absl::AsciiStrToLower(entry->message);
  const bool secret =
      absl::StrContains(lower, "authorization") || absl::StrContains(lower, "bearer");
  // It aborts next.
  const bool fatal = absl::StartsWith(lower, "assertion failed");
  const bool warn = fatal || (entry->severity == GPR_LOG_SEVERITY_ERROR && IsFirstThisSecond());
  Log(warn ? LogLevel::kWarning : LogLevel::kDebug, "gRPC reports",
      {{"text", secret ? "(withheld: it may hold a token)" : entry->message}});
  if (fatal) FlushLogs();
}

// By default glibc makes eight heaps for each core. Work moves from thread to thread, so each heap
// would in time grow to the largest checkpoint or compile, and keep that memory.
void KeepOneHeapPerCore() {
  if (std::getenv("MALLOC_ARENA_MAX") != nullptr) return;
  mallopt(M_ARENA_MAX, std::max(2, static_cast<int>(std::thread::hardware_concurrency())));
}

}  // namespace

void TakeOverLibraries() {
  KeepOneHeapPerCore();
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  // Traces dump every byte of a call, tokens included.
  unsetenv("GRPC_TRACE");
  gpr_set_log_function(LogForGrpc);
  // Protobuf's errors are about a caller's bytes, and that caller is told.
  google::protobuf::SetLogHandler(
      [](google::protobuf::LogLevel level, const char*, int, const std::string& text) {
        const bool fatal = level == google::protobuf::LOGLEVEL_FATAL;
        Log(fatal ? LogLevel::kError : LogLevel::kDebug, "protobuf reports", {{"text", text}});
        if (fatal) FlushLogs();
      });
}

}  // namespace posewire
