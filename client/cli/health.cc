#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/cli/environment.h"
#include "client/text/print.h"

namespace posewire::cli {
namespace {

struct HealthFlags {
  ConnectionFlags connection;
  bool json = false;
};

// In a server's own container, this finds the port that needs no credentials.
absl::StatusOr<std::string> HealthListener(const HealthFlags& flags) {
  if (!flags.connection.server.empty()) return "";
  POSEWIRE_ASSIGN_OR_RETURN(const std::string listener, Variable("POSEWIRE_HEALTH_LISTEN"));
  return listener == "off" ? "" : listener;
}

absl::Status RunHealth(const HealthFlags& flags) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::string listener, HealthListener(flags));
  const std::string address = listener.empty() ? ServerAddress(flags.connection) : listener;
  POSEWIRE_ASSIGN_OR_RETURN(const RemoteOptions options, ConnectionOptions(flags.connection));
  const std::unique_ptr<Client> client =
      NewRemoteClient(address, listener.empty() ? options : RemoteOptions());
  POSEWIRE_RETURN_IF_ERROR(client->CheckHealth());
  // This needs a token, and the main port, and room for one more call.
  const absl::StatusOr<v1::ServerInfo> server = client->GetServerInfo();
  if (flags.json) {
    text::Json json = server.ok() ? text::ToJson(*server) : text::Json::object();
    json["serving"] = true;
    PrintJson(json);
  } else {
    PrintLine(address + " is serving" +
              (server.ok() ? ": version " + server->version() + ", " + server->simd() : ""));
  }
  return absl::OkStatus();
}

}  // namespace

void AddHealthCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(
      parent,
      {.name = "health",
       .summary = "Check that a server is serving",
       .details =
           "The exit status is 0 if it is, and 1 if not. It needs no token. Without --server, "
           "it asks $POSEWIRE_HEALTH_LISTEN if that is set.",
       .examples = {"health --server localhost:50051"}});
  const auto flags = std::make_shared<HealthFlags>();
  AddServerOptions(command, flags->connection);
  AddJsonFlag(command, flags->json);
  SetAction(command, [flags] { return RunHealth(*flags); });
}

}  // namespace posewire::cli
