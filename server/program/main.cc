// posewire-server: reads its settings, serves until it is told to stop, and stops cleanly.
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <string>

#include "common/file.h"
#include "core/base/status.h"
#include "core/runtime/pose/simd.h"
#include "engine/archive/snapshot.h"
#include "server/program/exposure.h"
#include "server/program/settings.h"
#include "server/rpc/libraries.h"

namespace posewire {
namespace {

constexpr int kRefused = 1;

// The default directory is made only when SQLite or a recording needs it; one that was asked for
// must work now.
absl::Status PrepareDataDir(const std::string& directory) {
  if (directory == kDefaultDataDir) return absl::OkStatus();
  std::error_code cause;
  std::filesystem::create_directories(directory, cause);
  if (!cause && access(directory.c_str(), W_OK | X_OK) != 0) {
    Log(LogLevel::kWarning, "the data directory is not writable, so recording will fail",
        {{"data_dir", directory}});
  }
  return cause ? Within("--data-dir", FileError("create", directory, cause)) : absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Server>> StartServer(Settings settings) {
  POSEWIRE_RETURN_IF_ERROR(PrepareDataDir(settings.server.data_dir));
  POSEWIRE_RETURN_IF_ERROR(RequireTokenIfExposed(settings));
  UseSimd(settings.simd);
  return Server::Start(settings.server);
}

// Blocked before any thread starts, so that only sigwait() ever sees them.
sigset_t BlockStopSignals() {
  sigset_t stop_signals;
  sigemptyset(&stop_signals);
  sigaddset(&stop_signals, SIGTERM);
  sigaddset(&stop_signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);
  // A closed log pipe or a file size limit is then a failed write, not the end of every match.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  return stop_signals;
}

// Returns after `patience`, or sooner if one of the signals comes.
void AwaitSignal(const sigset_t& signals, std::chrono::milliseconds patience) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(patience);
  const timespec timeout{.tv_sec = seconds.count(),
                         .tv_nsec = std::chrono::nanoseconds(patience - seconds).count()};
  sigtimedwait(&signals, nullptr, &timeout);
}

int Serve(const Settings& settings) {
  const sigset_t stop_signals = BlockStopSignals();
  ConfigureLogs(settings.log_level, settings.log_format);
  TakeOverLibraries();
  // Operators send it to have such files read again, which happens without asking.
  const AccessOptions& access = settings.server.access;
  if (!access.tokens_file.empty() || !access.tls.cert.empty()) std::signal(SIGHUP, SIG_IGN);

  absl::StatusOr<std::unique_ptr<Server>> server = StartServer(settings);
  if (!server.ok()) {
    Log(LogLevel::kError, "cannot start", {{"error", std::string(server.status().message())}});
    return kRefused;
  }
  Log(LogLevel::kInfo, "serving",
      {{"address", (*server)->address()},
       {"metrics_address", (*server)->metrics_address()},
       {"health_address", (*server)->health_address()},
       {"websocket_address", (*server)->websocket_address()},
       {"data_dir", settings.server.data_dir.native()},
       {"simd", CurrentSimd()},
       {"version", ReleaseVersion()}});

  int received = 0;
  sigwait(&stop_signals, &received);
  Log(LogLevel::kInfo, "stopping", {{"signal", received == SIGTERM ? "SIGTERM" : "SIGINT"}});
  (*server)->FailReadiness();
  AwaitSignal(stop_signals, settings.drain_delay);
  const size_t unstored = (*server)->HandOver();
  server->reset();
  if (unstored > 0) {
    Log(LogLevel::kError, "handover failed", {{"sessions", std::to_string(unstored)}});
  }
  Log(LogLevel::kInfo, "stopped");
  return unstored == 0 ? 0 : kRefused;
}

int RunStoreCommand(const Settings& settings) {
  StoreOptions store = settings.server.store;
  store.data_dir = settings.server.data_dir;
  const absl::Status status = settings.store_command(store, settings.backup_file);
  if (!status.ok()) std::cerr << "posewire-server: " << status.message() << '\n';
  return status.ok() ? 0 : kRefused;
}

}  // namespace
}  // namespace posewire

int main(int argc, char** argv) {
  try {
    posewire::Settings settings;
    if (const std::optional<int> status = ReadSettings(argc, argv, settings)) return *status;
    if (settings.store_command != nullptr) return posewire::RunStoreCommand(settings);
    const int status = posewire::Serve(settings);
    if (!posewire::FlushLogs()) std::_Exit(status);
    return status;
  } catch (const std::exception& error) {
    std::cerr << "posewire-server: " << error.what() << '\n';
    return posewire::kRefused;
  }
}
