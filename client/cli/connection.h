// The flags that choose an engine, and the client that they give.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "client/cli/command.h"
#include "core/base/status.h"
#include "posewire/client.h"

namespace posewire::cli {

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

}  // namespace posewire::cli
