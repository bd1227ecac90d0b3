// TLS for both ends of a connection. The files are PEM, and are read again each second, so new
// connections use renewed certificates.
#pragma once

#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"

namespace grpc {
class ChannelCredentials;
class ServerCredentials;
}  // namespace grpc

namespace posewire {

struct TlsFiles {
  // This end's certificate, followed by any intermediate ones, and its key.
  std::filesystem::path cert;
  std::filesystem::path key;
  // The authorities that vouch for the other end.
  std::filesystem::path ca;
};

// Both check the files first, since gRPC would only fail each handshake. A failure has the reason
// BAD_CREDENTIALS.

// With `ca`, every client needs a certificate.
absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> ServerTls(const TlsFiles& files);

// Without `ca`, it trusts the system's authorities. `cert` and `key` may both be empty.
absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> ClientTls(const TlsFiles& files);

}  // namespace posewire
