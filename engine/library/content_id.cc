#include "engine/library/content_id.h"

#include <openssl/evp.h>

#include <array>
#include <memory>

#include "absl/strings/escaping.h"
#include "common/naming.h"

namespace posewire {
namespace {

std::string Digest(std::string_view first, std::string_view second) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                        EVP_MD_CTX_free);
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  // These fail only with a broken OpenSSL installation, and a wrong id would mix up contents.
  if (EVP_DigestInit_ex(context.get(), EVP_sha256(), nullptr) != 1 ||
      EVP_DigestUpdate(context.get(), first.data(), first.size()) != 1 ||
      EVP_DigestUpdate(context.get(), second.data(), second.size()) != 1 ||
      EVP_DigestFinal_ex(context.get(), digest.data(), nullptr) != 1) {
    OPENSSL_die("SHA-256 is not available", __FILE__, __LINE__);
  }
  return absl::BytesToHexString(std::string(digest.begin(), digest.begin() + kIdDigits / 2));
}

}  // namespace

std::string RigId(std::string_view bytes) { return Digest("", bytes); }

std::string GraphId(std::string_view rig_id, std::string_view bytes) {
  return Digest(rig_id, bytes);
}

}  // namespace posewire
