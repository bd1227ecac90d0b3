#include "tests/support_guard/secrets.h"

#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "tests/support_server/child_process.h"

namespace posewire::test {

std::string ThreeTokens() {
  return absl::StrCat("ops admin ", kAdminToken, "\ngame writer ", kWriterToken,
                      "\ntools read-only ", kReaderToken, "\n");
}

Authority::Authority() {
  Request({cert(), scratch_.path() / "ca.key"}, {"-subj", "/CN=authority"});
}

Authority::Identity Authority::Issue(const std::string& names) {
  const std::string stem = scratch_.path() / std::to_string(++issued_);
  Identity identity = {stem + ".pem", stem + ".key"};
  Request(identity, {"-subj", "/CN=holder", "-CA", cert(), "-CAkey", scratch_.path() / "ca.key",
                     "-addext", "basicConstraints=CA:FALSE", "-addext", "subjectAltName=" + names});
  return identity;
}

void Authority::Request(const Identity& identity, const std::vector<std::string>& more) const {
  std::vector<std::string> words = {OPENSSL_PROGRAM, "req", "-x509", "-noenc", "-days", "2"};
  words.insert(words.end(), {"-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"});
  words.insert(words.end(), {"-out", identity.cert, "-keyout", identity.key});
  words.insert(words.end(), more.begin(), more.end());
  ChildProcess openssl(words, {}, scratch_.path() / "log");
  if (openssl.Wait() != 0) throw std::runtime_error("openssl failed: " + openssl.Log());
}

}  // namespace posewire::test
