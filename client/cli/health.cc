#include <cstdlib>

#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/text/print.h"

namespace posewire::cli {
namespace {

// In a server's own container, this finds the port that needs no credentials.
std::string HealthListener(const Arguments& arguments) {
  const char* listener = std::getenv("POSEWIRE_HEALTH_LISTEN");
  if (arguments.Has("--server") || listener == nullptr) return "";
  return listener == std::string_view("off") ? "" : listener;
}

absl::Status RunHealth(const Arguments& arguments) {
  const std::string listener = HealthListener(arguments);
  const std::string address = listener.empty() ? ServerAddress(arguments) : listener;
  const std::unique_ptr<Client> client =
      listener.empty() ? OpenServer(arguments) : NewRemoteClient(listener);
  POSEWIRE_RETURN_IF_ERROR(client->CheckHealth());
  // This needs a token, and the main port, and room for one more call.
  const absl::StatusOr<v1::ServerInfo> server = client->GetServerInfo();
  if (arguments.json()) {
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

Command HealthCommand() {
  return {.name = "health",
          .summary = "Check that a server is serving",
          .details =
              "The exit status is 0 if it is, and 1 if not. It needs no token. Without --server, "
              "it asks $POSEWIRE_HEALTH_LISTEN if that is set.",
          .flags = {ServerFlag(), JsonFlag()},
          .examples = {"health --server localhost:50051"},
          .run = RunHealth};
}

}  // namespace posewire::cli
