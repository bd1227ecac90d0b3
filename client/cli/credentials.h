// The flags and variables that give a token and TLS to every command that can call a server.
#pragma once

#include <CLI/App.hpp>
#include <string>

#include "absl/status/status.h"
#include "posewire/client.h"

namespace posewire::cli {

// No flag gives the token itself, because every user of a machine can read a program's arguments.
struct CredentialFlags {
  std::string token_file;
  bool tls = false;
  std::string tls_ca;
  std::string tls_client_cert;
  std::string tls_client_key;
  std::string tls_server_name;
};

void AddCredentialOptions(CLI::App& command, CredentialFlags& flags);

// Takes each from its flag or else its variable, and reads the token for the server at `address`.
absl::Status ReadCredentials(const CredentialFlags& flags, const std::string& address,
                             RemoteOptions& options);

}  // namespace posewire::cli
