#include "client/sdk/remote/credentials.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/base/status.h"
#include "wire/tls.h"

namespace posewire {
namespace {

bool UsesTls(const RemoteOptions& options) {
  return options.tls || !options.tls_ca.empty() || !options.tls_client_cert.empty() ||
         !options.tls_client_key.empty() || !options.tls_server_name.empty();
}

}  // namespace

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> CredentialsFor(
    const RemoteOptions& options) {
  // gRPC would log such a header and abort.
  constexpr size_t kLongestToken = 6144;
  if (!std::ranges::all_of(options.token, absl::ascii_isgraph) ||
      options.token.size() > kLongestToken) {
    return Failure(Reason::kBadCredentials, "",
                   "a token must be one word of at most 6144 visible ASCII characters");
  }
  if (!UsesTls(options)) return grpc::InsecureChannelCredentials();
  return ClientTls({options.tls_client_cert, options.tls_client_key, options.tls_ca});
}

std::string TlsHint(const RemoteOptions& options, const std::string& account) {
  if (!absl::StrContains(account, "failed to connect")) return "";
  if (absl::StrContains(account, "certificate verify failed")) {
    return "; its certificate has expired, or no trusted authority vouches for it";
  }
  if (absl::StrContains(account, "wrong version number")) return "; it does not use TLS";
  if (absl::StrContains(account, "erification check failed") ||
      absl::StrContains(account, "is not in peer certificate")) {
    return "; its certificate is for another name";
  }
  const bool hung_up =
      absl::StrContains(account, "Socket closed") || absl::StrContains(account, "reset by peer") ||
      absl::StrContains(account, "Broken pipe") || absl::StrContains(account, "unwrap failed") ||
      absl::StrContains(account, "andshake");
  if (!hung_up) return "";
  if (!UsesTls(options)) return "; it may need TLS";
  return options.tls_client_cert.empty() ? "; it may need a client certificate, or not use TLS"
                                         : "; it may not trust this client's certificate";
}

}  // namespace posewire
