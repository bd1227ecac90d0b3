// The flags that choose an engine, and the client that they give.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "client/cli/command.h"
#include "client/cli/credentials.h"
#include "client/cli/options.h"
#include "core/base/status.h"
#include "posewire/client.h"

namespace posewire::cli {

struct ConnectionFlags {
  std::string server;
  CredentialFlags credentials;
  std::optional<double> wait;
};

void AddSimdOption(CLI::App& command, std::string& simd);
absl::Status ApplySimd(const std::string& simd);

// For commands that work in this process unless they are given --server. Such a command tidies up
// after itself, so on a server interrupts are deferred.
void AddOptionalServerOptions(CLI::App& command, ConnectionFlags& flags);
absl::StatusOr<std::unique_ptr<Client>> OpenEngine(const ConnectionFlags& flags,
                                                   const std::string& simd);

// For commands about a server: the one of --server, of POSEWIRE_SERVER, or on this machine. `help`
// is that of --server.
void AddServerOptions(CLI::App& command, ConnectionFlags& flags);
void AddServerOptions(CLI::App& command, ConnectionFlags& flags, const std::string& help);
std::string ServerAddress(const ConnectionFlags& flags);
// Each reads the credentials, from a file that may be a pipe, so call one of them once.
// They fail for a variable that is empty or invalid.
absl::StatusOr<RemoteOptions> ConnectionOptions(const ConnectionFlags& flags);
absl::StatusOr<std::unique_ptr<Client>> OpenServer(const ConnectionFlags& flags);

// Completes a command that always calls a server: adds its options and --json, and sets the action.
template <typename Flags>
void SetServerAction(CLI::App& command, const std::shared_ptr<Flags>& flags,
                     absl::Status (*run)(const Flags&, Client&)) {
  const auto connection = std::make_shared<ConnectionFlags>();
  AddServerOptions(command, *connection);
  AddJsonFlag(command, flags->json);
  SetAction(command, [connection, flags, run]() -> absl::Status {
    POSEWIRE_ASSIGN_OR_RETURN(const std::unique_ptr<Client> client, OpenServer(*connection));
    return run(*flags, *client);
  });
}

// Of a command that takes only a session.
struct SessionFlags {
  std::string session;
  bool json = false;
};

void AddSessionArgument(CLI::App& command, std::string& session);

}  // namespace posewire::cli
