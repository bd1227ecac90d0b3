// The token and the TLS that a remote client's options ask for.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "grpcpp/security/credentials.h"
#include "posewire/client.h"

namespace posewire {

// Fails with BAD_CREDENTIALS if a file is unusable, or the token cannot go in a header.
absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> CredentialsFor(
    const RemoteOptions& options);

// What to add to gRPC's `account` of a failure to connect, if TLS may be the cause.
std::string TlsHint(const RemoteOptions& options, const std::string& account);

}  // namespace posewire
