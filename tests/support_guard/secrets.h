// Tokens and certificates for a test's own servers.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "posewire/client.h"
#include "tests/support_server/server_process.h"

namespace posewire::test {

inline constexpr char kAdminToken[] = "admin-0123456789abcdef";
inline constexpr char kWriterToken[] = "writer-0123456789abcdef";
inline constexpr char kReaderToken[] = "reader-0123456789abcdef";

// A tokens file with those three, named ops, game and tools.
std::string ThreeTokens();

// A certificate authority in a directory of its own.
class Authority {
 public:
  struct Identity {
    std::filesystem::path cert;
    std::filesystem::path key;
  };

  Authority();

  std::filesystem::path cert() const { return scratch_.path() / "ca.pem"; }

  // Good for a server and for a client. `names` is as in "DNS:posewire,IP:127.0.0.1".
  Identity Issue(const std::string& names = "IP:127.0.0.1");

 private:
  void Request(const Identity& identity, const std::vector<std::string>& more) const;

  ScratchDirectory scratch_;
  int issued_ = 0;
};

}  // namespace posewire::test
