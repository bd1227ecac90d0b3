// What stands between the network and the engine: TLS, tokens, and the limits on traffic.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "engine/limits/quota.h"
#include "server/rpc/address.h"
#include "wire/tls.h"

namespace posewire {

struct CallHost;
class Telemetry;
class Workers;

// docs/security.md explains these. Each is off while it is empty.
struct AccessOptions {
  std::filesystem::path tokens_file;
  TlsFiles tls;
  std::filesystem::path peer_ca;
  std::string peer_name;
  // The one token that counts, in place of a file of them.
  std::string admin_token;
};

inline bool ChecksCallers(const AccessOptions& options) {
  return !options.tokens_file.empty() || !options.admin_token.empty() || !options.tls.ca.empty();
}

class Guard {
 public:
  // Reads and checks the files, and adds its gauges to the telemetry, which it must outlast the
  // scraping of.
  static absl::StatusOr<std::unique_ptr<Guard>> Open(const AccessOptions& options,
                                                     const Quota& quota, Telemetry& telemetry);
  ~Guard();

  CallHost HostFor(Workers& workers) const;

  // Null for plaintext.
  std::shared_ptr<grpc::ServerCredentials> tls() const;

  // Warns if other machines can reach the address, whose host is a number, without both
  // encryption and a check of who they are.
  void WarnIfExposed(const Address& address) const;

 private:
  struct Parts;

  Guard(const AccessOptions& options, const Quota& quota);
  absl::Status OpenTls();
  void AddGauges(Telemetry& telemetry) const;

  std::unique_ptr<Parts> parts_;
};

}  // namespace posewire
