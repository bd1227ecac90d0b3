// posewire-server: reads its settings, serves until it is told to stop, and stops cleanly.
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <filesystem>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/base/status.h"
#include "core/pose/simd.h"
#include "server/archive/file.h"
#include "server/archive/snapshot.h"
#include "server/rpc/server.h"
#include "server/telemetry/log.h"

namespace posewire {
namespace {

constexpr int kRefused = 1;
constexpr int kWrongUsage = 2;
constexpr char kDefaultDataDir[] = "posewire-data";

constexpr char kExamples[] = R"(A flag wins over its environment variable.

Examples:
  posewire-server
  posewire-server --listen 0.0.0.0:50051 --metrics-listen 0.0.0.0:9464 --data-dir /var/lib/posewire
  POSEWIRE_LOG_FORMAT=text posewire-server --listen 127.0.0.1:0 --metrics-listen off)";

struct Settings {
  std::string listen = ServerOptions().listen.Text();
  std::string metrics_listen = ServerOptions().metrics_listen.value_or(Address()).Text();
  std::string data_dir = kDefaultDataDir;
  std::string preload;
  std::string simd = SimdNames().front();
  int workers = 0;
  std::string log_level = "info";
  std::string log_format = "json";
};

std::map<std::string, LogLevel> LogLevels() {
  return {{"debug", LogLevel::kDebug},
          {"info", LogLevel::kInfo},
          {"warning", LogLevel::kWarning},
          {"error", LogLevel::kError}};
}

// --data-dir is also POSEWIRE_DATA_DIR.
template <typename Value>
CLI::Option* AddSetting(CLI::App& app, const std::string& name, Value& value, const char* help) {
  const std::string variable = absl::AsciiStrToUpper(absl::StrReplaceAll(name, {{"-", "_"}}));
  return app.add_option("--" + name, value, help)
      ->envname("POSEWIRE_" + variable)
      ->capture_default_str();
}

void AddSettings(CLI::App& app, Settings& settings) {
  const auto address = [](const std::string& text) {
    return std::string(ParseAddress(text).status().message());
  };
  AddSetting(app, "listen", settings.listen, "Where to serve gRPC; port 0 takes a free one")
      ->type_name("HOST:PORT")
      ->check(address);
  AddSetting(app, "metrics-listen", settings.metrics_listen, "Where to serve /metrics, or \"off\"")
      ->type_name("HOST:PORT")
      ->check([=](const std::string& text) { return text == "off" ? "" : address(text); });
  AddSetting(app, "data-dir", settings.data_dir, "Where recordings are kept")->type_name("DIR");
  AddSetting(app, "preload", settings.preload, "Rigs and graphs to load before serving")
      ->type_name("DIR[:DIR...]");
  AddSetting(app, "simd", settings.simd,
             "The pose kernels' instruction set; all give the same bits")
      ->check(CLI::IsMember(SimdNames()));
  AddSetting(app, "workers", settings.workers, "Threads kept ready for calls; 0 for one per core")
      ->check(CLI::Range(0, WorkerOptions().max_threads));
  AddSetting(app, "log-level", settings.log_level, "The least that is logged")
      ->check(CLI::IsMember(LogLevels()));
  AddSetting(app, "log-format", settings.log_format, "How log lines are written")
      ->check(CLI::IsMember({"json", "text"}));
}

// The default directory is made only when a recording needs it; one that was asked for must work
// now.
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

absl::StatusOr<std::unique_ptr<Server>> StartServer(const Settings& settings) {
  ServerOptions options;
  POSEWIRE_ASSIGN_OR_RETURN(options.listen, ParseAddress(settings.listen));
  if (settings.metrics_listen == "off") {
    options.metrics_listen.reset();
  } else {
    POSEWIRE_ASSIGN_OR_RETURN(options.metrics_listen, ParseAddress(settings.metrics_listen));
  }
  POSEWIRE_RETURN_IF_ERROR(PrepareDataDir(settings.data_dir));
  options.data_dir = settings.data_dir;
  for (const auto directory : absl::StrSplit(settings.preload, ':', absl::SkipEmpty())) {
    options.preload.emplace_back(std::string(directory));
  }
  options.workers.threads = settings.workers;
  UseSimd(settings.simd);
  return Server::Start(options);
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

int Serve(const Settings& settings) {
  const sigset_t stop_signals = BlockStopSignals();
  ConfigureLogs(LogLevels().at(settings.log_level),
                settings.log_format == "json" ? LogFormat::kJson : LogFormat::kText);
  TakeOverLibraries();

  absl::StatusOr<std::unique_ptr<Server>> server = StartServer(settings);
  if (!server.ok()) {
    Log(LogLevel::kError, "cannot start", {{"error", std::string(server.status().message())}});
    return kRefused;
  }
  Log(LogLevel::kInfo, "serving",
      {{"address", (*server)->address()},
       {"metrics_address", (*server)->metrics_address()},
       {"data_dir", settings.data_dir},
       {"simd", CurrentSimd()},
       {"version", ReleaseVersion()}});

  int received = 0;
  sigwait(&stop_signals, &received);
  Log(LogLevel::kInfo, "stopping", {{"signal", received == SIGTERM ? "SIGTERM" : "SIGINT"}});
  server->reset();
  Log(LogLevel::kInfo, "stopped");
  return 0;
}

int Main(int argc, char** argv) {
  CLI::App app("Holds animation sessions, and serves their poses and hits over gRPC.",
               "posewire-server");
  app.set_version_flag("--version", ReleaseVersion());
  app.footer(kExamples);
  Settings settings;
  AddSettings(app, settings);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kWrongUsage;
  }
  return Serve(settings);
}

}  // namespace
}  // namespace posewire

int main(int argc, char** argv) {
  try {
    return posewire::Main(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "posewire-server: " << error.what() << '\n';
    return posewire::kRefused;
  }
}
