// TLS on a connection to Redis. hiredis has its own, but Debian 12 and conda-forge both leave it
// out.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

struct ssl_st;  // NOLINT(readability-identifier-naming): OpenSSL names it.

namespace posewire {

// PEM files, read at each connection.
struct RedisTlsFiles {
  // The authorities that vouch for Redis. Default: the system's.
  std::filesystem::path ca;
  // For a Redis that asks its clients for a certificate.
  std::filesystem::path cert;
  std::filesystem::path key;
};

// Not thread-safe.
class RedisTls {
 public:
  // Shakes hands on a blocking socket, which must outlive the result, and checks that the
  // certificate names `host`. Failures are those of store.h, for the store at `place`.
  static absl::StatusOr<std::unique_ptr<RedisTls>> Start(int socket, const std::string& host,
                                                         const RedisTlsFiles& files,
                                                         std::string_view place);

  // As send() and recv(), and never with a SIGPIPE. For a fault of TLS itself errno is EPROTO.
  ssize_t Send(std::string_view bytes);
  ssize_t Receive(std::span<char> buffer);

  // OpenSSL's words for the last such fault.
  const std::string& fault() const { return fault_; }

 private:
  explicit RedisTls(ssl_st* session);

  ssize_t Outcome(int result);

  std::unique_ptr<ssl_st, void (*)(ssl_st*)> session_;
  std::string fault_;
};

}  // namespace posewire
