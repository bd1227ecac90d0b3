#include "client/cli/connection.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "absl/strings/str_format.h"
#include "client/cli/console.h"
#include "client/cli/credentials.h"
#include "core/base/names.h"
#include "core/pose/simd.h"

namespace posewire::cli {
namespace {

constexpr char kDefaultServer[] = "127.0.0.1:50051";
constexpr double kLongestWait = 86'400;

void TellOfRecovery(const Recovery& recovery) {
  const std::chrono::duration<double> pause = recovery.pause;
  Tell(absl::StrFormat("note: the server was away; went on after %.2f s, with %d steps replayed",
                       pause.count(), recovery.replayed_steps));
}

}  // namespace

Flag SimdFlag() {
  return {.name = "--simd",
          .value = "NAME",
          .help =
              "The instruction set for poses made in this process; `posewire version` lists "
              "them. All give the same bits",
          .choices = SimdNames()};
}

absl::Status ApplySimd(const Arguments& arguments) {
  if (!arguments.Has("--simd") || UseSimd(arguments.Text("--simd"))) return absl::OkStatus();
  return WrongUsage("--simd: this CPU cannot run " + Quoted(arguments.Text("--simd")));
}

Flag OptionalServerFlag() {
  return {.name = "--server",
          .value = "HOST:PORT",
          .help = "Work on this server, and leave nothing on it. Default: in this process",
          .calls_server = [](const Arguments& arguments) { return arguments.Has("--server"); }};
}

absl::StatusOr<std::unique_ptr<Client>> OpenEngine(const Arguments& arguments) {
  POSEWIRE_RETURN_IF_ERROR(ApplySimd(arguments));
  if (!arguments.Has("--server")) return NewInProcessClient();

  std::unique_ptr<Client> client = OpenServer(arguments);
  // Asked first, so that a dead server is reported before any long import.
  POSEWIRE_ASSIGN_OR_RETURN(const v1::ServerInfo server, client->GetServerInfo());
  if (arguments.Has("--simd") && server.simd() != arguments.Text("--simd")) {
    Tell("note: --simd does not reach a server; this one uses " + server.simd() +
         ", which gives the same bits");
  }
  DeferInterrupts();
  return client;
}

Flag ServerFlag(bool (*calls_server)(const Arguments&)) {
  return {.name = "--server",
          .value = "HOST:PORT",
          .help = std::string("The server. Default: $POSEWIRE_SERVER, or ") + kDefaultServer,
          .calls_server = calls_server};
}

std::string ServerAddress(const Arguments& arguments) {
  if (arguments.Has("--server")) return arguments.Text("--server");
  const char* address = std::getenv("POSEWIRE_SERVER");
  return address != nullptr && *address != '\0' ? address : kDefaultServer;
}

std::unique_ptr<Client> OpenServer(const Arguments& arguments) {
  return NewRemoteClient(ServerAddress(arguments), ConnectionOptions(arguments));
}

std::vector<Flag> ConnectionFlags(const Command& command) {
  if (std::ranges::count(command.flags, "--server", &Flag::name) == 0) return {};
  std::vector<Flag> flags = CredentialFlags();
  flags.push_back({.name = "--wait",
                   .value = "SECONDS",
                   .help = "How long to wait for a server that goes away meanwhile. Default: 10",
                   .type = Flag::Type::kNumber});
  return flags;
}

absl::Status ReadConnection(const Command& command, Arguments& arguments) {
  if (const double wait = arguments.Number("--wait").value_or(0); wait < 0 || wait > kLongestWait) {
    return WrongUsage("--wait: must be from 0 to 86400 seconds");
  }
  const auto server = std::ranges::find(command.flags, "--server", &Flag::name);
  if (server == command.flags.end()) return absl::OkStatus();
  if (server->calls_server != nullptr && !server->calls_server(arguments)) return absl::OkStatus();
  return ReadCredentials(arguments);
}

RemoteOptions ConnectionOptions(const Arguments& arguments) {
  RemoteOptions options;
  ApplyCredentials(arguments, options);
  if (const std::optional<double> wait = arguments.Number("--wait")) {
    options.recovery_timeout =
        std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(*wait));
  }
  // Whatever is not a person gets the output of an undisturbed run.
  if (isatty(STDERR_FILENO) != 0) options.on_recovery = TellOfRecovery;
  return options;
}

Flag SessionArgument() { return {"SESSION", "", "The session's name", Flag::Count::kOne}; }

}  // namespace posewire::cli
