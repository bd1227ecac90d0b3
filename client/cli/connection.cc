#include "client/cli/connection.h"

#include <unistd.h>

#include <chrono>

#include "absl/strings/str_format.h"
#include "client/cli/console.h"
#include "client/cli/environment.h"
#include "core/base/names.h"
#include "core/runtime/pose/simd.h"

namespace posewire::cli {
namespace {

constexpr char kDefaultServer[] = "127.0.0.1:50051";
constexpr char kServerVariable[] = "POSEWIRE_SERVER";
constexpr double kLongestWait = 86'400;

void TellOfRecovery(const Recovery& recovery) {
  const std::chrono::duration<double> pause = recovery.pause;
  Tell(absl::StrFormat("note: the server was away; went on after %.2f s, with %d steps replayed",
                       pause.count(), recovery.replayed_steps));
}

}  // namespace

void AddSimdOption(CLI::App& command, std::string& simd) {
  AddOption(command, "--simd", "NAME", simd,
            "The instruction set for poses made in this process; `posewire version` lists "
            "them. All give the same bits")
      ->check(OneOf(SimdNames()));
}

absl::Status ApplySimd(const std::string& simd) {
  if (simd.empty() || UseSimd(simd)) return absl::OkStatus();
  return WrongUsage("--simd: this CPU cannot run " + Quoted(simd));
}

void AddOptionalServerOptions(CLI::App& command, ConnectionFlags& flags) {
  AddServerOptions(command, flags,
                   "Work on this server, and leave nothing on it. Default: in this process");
}

absl::StatusOr<std::unique_ptr<Client>> OpenEngine(const ConnectionFlags& flags,
                                                   const std::string& simd) {
  POSEWIRE_RETURN_IF_ERROR(ApplySimd(simd));
  if (flags.server.empty()) return NewInProcessClient();

  POSEWIRE_ASSIGN_OR_RETURN(std::unique_ptr<Client> client, OpenServer(flags));
  // Asked first, so that a dead server is reported before any long import.
  POSEWIRE_ASSIGN_OR_RETURN(const v1::ServerInfo server, client->GetServerInfo());
  if (!simd.empty() && server.simd() != simd) {
    Tell("note: --simd does not reach a server; this one uses " + server.simd() +
         ", which gives the same bits");
  }
  DeferInterrupts();
  return client;
}

void AddServerOptions(CLI::App& command, ConnectionFlags& flags) {
  AddServerOptions(command, flags,
                   std::string("The server. Default: $POSEWIRE_SERVER, or ") + kDefaultServer);
}

void AddServerOptions(CLI::App& command, ConnectionFlags& flags, const std::string& help) {
  AddOption(command, "--server", "HOST:PORT", flags.server, help);
  const std::string usual_group = command.option_defaults()->get_group();
  command.option_defaults()->group("Connection");
  AddCredentialOptions(command, flags.credentials);
  AddOption(command, "--wait", "SECONDS", flags.wait,
            "How long to wait for a server that goes away meanwhile. Default: 10")
      ->check([&wait = flags.wait](const std::string&) {
        return wait < 0 || wait > kLongestWait ? "must be from 0 to 86400 seconds" : "";
      });
  command.option_defaults()->group(usual_group);
}

std::string ServerAddress(const ConnectionFlags& flags) {
  const std::string address = FlagOrVariable(flags.server, kServerVariable).value_or("");
  return address.empty() ? kDefaultServer : address;
}

absl::StatusOr<RemoteOptions> ConnectionOptions(const ConnectionFlags& flags) {
  RemoteOptions options;
  POSEWIRE_RETURN_IF_ERROR(FlagOrVariable(flags.server, kServerVariable).status());
  POSEWIRE_RETURN_IF_ERROR(ReadCredentials(flags.credentials, ServerAddress(flags), options));
  if (flags.wait) {
    options.recovery_timeout =
        std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(*flags.wait));
  }
  // Whatever is not a person gets the output of an undisturbed run.
  if (isatty(STDERR_FILENO) != 0) options.on_recovery = TellOfRecovery;
  return options;
}

absl::StatusOr<std::unique_ptr<Client>> OpenServer(const ConnectionFlags& flags) {
  POSEWIRE_ASSIGN_OR_RETURN(const RemoteOptions options, ConnectionOptions(flags));
  return NewRemoteClient(ServerAddress(flags), options);
}

void AddSessionArgument(CLI::App& command, std::string& session) {
  AddArgument(command, "SESSION", session, "The session's name")->required();
}

}  // namespace posewire::cli
