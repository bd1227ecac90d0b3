#include "server/program/exposure.h"

#include <netdb.h>
#include <sys/socket.h>

#include <array>
#include <filesystem>
#include <memory>
#include <string>

#include "core/base/status.h"
#include "server/access/default_token.h"
#include "wire/secret_file.h"

namespace posewire {
namespace {

// gRPC listens on every address that a name has.
bool HasOnlyLoopbackAddresses(const std::string& host) {
  addrinfo* places = nullptr;
  if (getaddrinfo(host.c_str(), nullptr, nullptr, &places) != 0) return false;
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(places, freeaddrinfo);
  for (const addrinfo* place = places; place != nullptr; place = place->ai_next) {
    std::array<char, NI_MAXHOST> number{};
    getnameinfo(place->ai_addr, place->ai_addrlen, number.data(), number.size(), nullptr, 0,
                NI_NUMERICHOST);
    if (!Address{number.data()}.IsLoopback()) return false;
  }
  return true;
}

}  // namespace

absl::Status RequireTokenIfExposed(Settings& settings) {
  ServerOptions& server = settings.server;
  const bool exposed =
      !HasOnlyLoopbackAddresses(server.listen.host) ||
      (server.websocket_listen && !HasOnlyLoopbackAddresses(server.websocket_listen->host));
  if (!exposed || settings.allow_anonymous || ChecksCallers(server.access)) return absl::OkStatus();
  const std::filesystem::path file = std::filesystem::absolute(server.data_dir / kDefaultTokenFile);
  const absl::StatusOr<std::string> token = ReadOrMakeToken(file);
  if (!token.ok()) {
    return absl::FailedPreconditionError(
        "beyond loopback it needs --tokens-file, --tls-client-ca or a token in its data "
        "directory: " +
        std::string(token.status().message()));
  }
  server.access.admin_token = *token;
  Log(LogLevel::kWarning, "listening beyond loopback, so every call needs the token in this file",
      {{"token_file", file.native()},
       {"remedy", "give it to clients and to other replicas, or set --tokens-file"}});
  return absl::OkStatus();
}

}  // namespace posewire
