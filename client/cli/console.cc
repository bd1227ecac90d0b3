#include "client/cli/console.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <system_error>

#include "client/cli/command.h"

namespace posewire::cli {
namespace {

using ProgressClock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds kProgressInterval(200);

ProgressClock::time_point last_drawn = ProgressClock::now();
bool progress_showing = false;
int write_error = 0;
std::atomic<int> deferred_signal = 0;

void ClearProgress() {
  if (progress_showing) std::fputs("\r\033[K", stderr);
  progress_showing = false;
}

absl::Status OutputStatus() {
  if (write_error == 0) return absl::OkStatus();
  // A reader such as `head` has had all that it wants.
  if (write_error == EPIPE) return AlreadyReported();
  return absl::DataLossError("cannot write the output: " +
                             std::generic_category().message(write_error));
}

}  // namespace

void Print(std::string_view text) {
  static const bool at_terminal = isatty(STDOUT_FILENO) != 0;
  if (at_terminal) ClearProgress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) write_error = errno;
}

void PrintLine(std::string_view line) {
  Print(line);
  Print("\n");
}

void PrintJson(const text::Json& json) { PrintLine(text::JsonText(json)); }

absl::Status FlushOutput() {
  ClearProgress();
  if (std::fflush(stdout) != 0) write_error = errno;
  return OutputStatus();
}

void Tell(std::string_view line) {
  FlushOutput().IgnoreError();  // Keeps the order when both streams go to one place.
  std::fwrite(line.data(), 1, line.size(), stderr);
  std::fputc('\n', stderr);
}

void Tell(std::span<const text::Diagnostic> diagnostics) {
  for (const text::Diagnostic& diagnostic : diagnostics) Tell(diagnostic.ToString());
}

void ShowProgress(std::string_view work, uint64_t done, uint64_t total) {
  static const bool at_terminal = isatty(STDERR_FILENO) != 0;
  if (!at_terminal || ProgressClock::now() - last_drawn < kProgressInterval) return;
  last_drawn = ProgressClock::now();
  const double share =
      static_cast<double>(done) / static_cast<double>(std::max<uint64_t>(total, 1));
  std::fprintf(stderr, "\r\033[K%s: %.0f%%", std::string(work).c_str(), 100 * share);
  progress_showing = true;
}

void DeferInterrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // As under nohup.
    action.sa_handler = [](int number) { deferred_signal = number; };
    action.sa_flags = SA_RESETHAND;
    sigaction(signal, &action, nullptr);
  }
}

absl::Status KeepGoing() { return deferred_signal != 0 ? AlreadyReported() : OutputStatus(); }

void RaiseDeferredInterrupt() {
  if (deferred_signal != 0) std::raise(deferred_signal);
}

}  // namespace posewire::cli
