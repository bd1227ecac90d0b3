#include "server/library/naming.h"

#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <memory>
#include <random>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "core/base/utf8.h"

namespace posewire {
namespace {

constexpr size_t kIdDigits = 32;
constexpr size_t kLongestName = 128;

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

bool LooksLikeId(std::string_view text) {
  return text.size() == kIdDigits && std::ranges::all_of(text, absl::ascii_isxdigit);
}

absl::Status CheckName(std::string_view field, std::string_view name) {
  if (name.empty() || name.size() > kLongestName) {
    return InvalidField(
        field, absl::StrCat("must have 1 to ", kLongestName, " bytes, but has ", name.size()));
  }
  for (std::string_view rest = name; !rest.empty();) {
    const auto [code, size] = FirstCharacter(rest);
    if (!code) return InvalidField(field, Quoted(name) + " is not UTF-8");
    if (IsControlCharacter(*code)) {
      return InvalidField(field, Quoted(name) + " holds a control character");
    }
    rest.remove_prefix(size);
  }
  return absl::OkStatus();
}

absl::Status CheckContentName(std::string_view field, std::string_view name) {
  if (LooksLikeId(name)) {
    return InvalidField(field, Quoted(name) + " is 32 hex digits, and would be taken for an id");
  }
  return CheckName(field, name);
}

std::string MakeUpName(std::string_view prefix) {
  std::random_device random;
  return absl::StrFormat("%s-%08x%04x", std::string(prefix), random(), random() & 0xffffU);
}

}  // namespace posewire
