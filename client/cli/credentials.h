// The flags and variables that give a token and TLS to every command that can call a server.
#pragma once

#include <vector>

#include "absl/status/status.h"
#include "client/cli/command.h"
#include "posewire/client.h"

namespace posewire::cli {

std::vector<Flag> CredentialFlags();

// Completes the arguments from the environment, and reads the token.
absl::Status ReadCredentials(Arguments& arguments);

// The arguments must have been through ReadCredentials().
void ApplyCredentials(const Arguments& arguments, RemoteOptions& options);

}  // namespace posewire::cli
