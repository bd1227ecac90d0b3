// The flags that choose an engine, and the client that they give.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "client/cli/command.h"
#include "client/render/table.h"
#include "client/text/json.h"
#include "core/base/status.h"
#include "posewire/client.h"

namespace posewire::cli {

Flag JsonFlag();
Flag SimdFlag();
absl::Status ApplySimd(const Arguments& arguments);

// For commands that work in this process unless they are given --server. Such a command tidies up
// after itself, so on a server interrupts are deferred.
Flag OptionalServerFlag();
absl::StatusOr<std::unique_ptr<Client>> OpenEngine(const Arguments& arguments);

// For commands about a server: the one of --server, of POSEWIRE_SERVER, or on this machine.
Flag ServerFlag(bool (*calls_server)(const Arguments&) = nullptr);
std::string ServerAddress(const Arguments& arguments);
std::unique_ptr<Client> OpenServer(const Arguments& arguments);

// A command that has --server also has these, which say how to connect; any other has none.
std::vector<Flag> ConnectionFlags(const Command& command);
// Completes them from the environment, if the command is to call a server.
absl::Status ReadConnection(const Command& command, Arguments& arguments);
RemoteOptions ConnectionOptions(const Arguments& arguments);

Flag SessionArgument();

// Prints `{"key": list}` with --json, and otherwise the table.
void PrintList(const Arguments& arguments, const std::string& key, const text::Json& list,
               const Table& table);

// Calls `take` with each page of a list.
template <typename Request, typename Response, typename Take>
absl::Status ForEachPage(Client& client, absl::StatusOr<Response> (Client::*list)(const Request&),
                         Take take) {
  Request request;
  request.set_page_size(1000);
  do {
    POSEWIRE_ASSIGN_OR_RETURN(const Response page, (client.*list)(request));
    take(page);
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return absl::OkStatus();
}

// Calls `remove` with each NAME argument, going on past refusals, and says what became of each.
absl::Status DeleteEach(const Arguments& arguments, const std::string& noun,
                        absl::Status (*remove)(Client&, const std::string& name));

}  // namespace posewire::cli
