#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/text/print.h"

namespace posewire::cli {
namespace {

absl::Status RunHealth(const Arguments& arguments) {
  const std::unique_ptr<Client> client = OpenServer(arguments);
  POSEWIRE_RETURN_IF_ERROR(client->CheckHealth());
  POSEWIRE_ASSIGN_OR_RETURN(const v1::ServerInfo server, client->GetServerInfo());
  if (arguments.json()) {
    PrintJson(text::ToJson(server).Set("serving", true));
  } else {
    PrintLine(ServerAddress(arguments) + " is serving: version " + server.version() + ", " +
              server.simd());
  }
  return absl::OkStatus();
}

}  // namespace

Command HealthCommand() {
  return {.name = "health",
          .summary = "Check that a server is serving",
          .details = "The exit status is 0 if it is, and 1 if not.",
          .flags = {ServerFlag(), JsonFlag()},
          .examples = {"health --server localhost:50051"},
          .run = RunHealth};
}

}  // namespace posewire::cli
