#include "server/access/tokens.h"

#include <openssl/crypto.h>
#include <openssl/hmac.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace posewire {
namespace {

Mac FingerprintOf(std::string_view token) { return Sign(token, "posewire fingerprint"); }

TokenHolder HolderOf(const std::string& name, Role role, std::string_view token) {
  return {name, role, FingerprintOf(token), Sign(token, "posewire signing key"),
          std::string(AsText(Sign(token, "posewire key id")).substr(0, Tokens::kKeyIdBytes))};
}

bool IsVisibleAscii(const std::string& word) {
  return std::ranges::all_of(word, absl::ascii_isgraph);
}

}  // namespace

std::string RoleName(Role role) {
  constexpr std::array kNames = {"watcher", "read-only", "writer", "admin"};
  return kNames[static_cast<size_t>(role)];
}

Mac Sign(std::string_view key, std::string_view text) {
  Mac mac{};
  const std::vector<unsigned char> bytes(text.begin(), text.end());
  // This fails only with a broken OpenSSL installation, and a MAC of zeros would match any other.
  if (HMAC(EVP_sha256(), key.empty() ? "" : key.data(), static_cast<int>(key.size()), bytes.data(),
           bytes.size(), mac.data(), nullptr) == nullptr) {
    OPENSSL_die("HMAC-SHA-256 is not available", __FILE__, __LINE__);
  }
  return mac;
}

std::string_view AsText(const Mac& mac) {
  return {reinterpret_cast<const char*>(mac.data()), mac.size()};
}

bool EqualInConstantTime(std::string_view a, std::string_view b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

absl::StatusOr<Tokens> Tokens::Parse(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (text.find('\0') != std::string_view::npos) {
    return absl::InvalidArgumentError("it holds zero bytes; save it as UTF-8");
  }
  Tokens tokens;
  const std::vector<std::string> lines = absl::StrSplit(std::string(text), '\n');
  for (size_t i = 0; i < lines.size(); ++i) {
    if (const absl::Status status = tokens.AddLine(lines[i]); !status.ok()) {
      return absl::InvalidArgumentError(absl::StrCat("line ", i + 1, ": ", status.message()));
    }
  }
  return tokens;
}

Tokens Tokens::OfOneAdmin(std::string_view token) {
  Tokens tokens;
  tokens.holders_.push_back(HolderOf("default", Role::kAdmin, token));
  return tokens;
}

const TokenHolder* Tokens::Find(std::string_view token) const {
  const Mac fingerprint = FingerprintOf(token);
  const TokenHolder* found = nullptr;
  for (const TokenHolder& holder : holders_) {
    if (EqualInConstantTime(AsText(holder.fingerprint), AsText(fingerprint))) found = &holder;
  }
  return found;
}

absl::Status Tokens::AddLine(std::string_view line) {
  std::vector<std::string> words =
      absl::StrSplit(std::string(line), absl::ByAnyChar(" \t\r"), absl::SkipEmpty());
  const auto starts_comment = [](const std::string& word) { return word.starts_with('#'); };
  words.erase(std::ranges::find_if(words, starts_comment), words.end());
  if (words.empty()) return absl::OkStatus();
  if (words.size() != 3) {
    return absl::InvalidArgumentError(
        absl::StrCat("it must be the three words NAME ROLE TOKEN, but has ", words.size()));
  }
  constexpr std::array kRoles = {Role::kReadOnly, Role::kWriter, Role::kAdmin};
  const auto* role = std::ranges::find(kRoles, words[1], RoleName);
  if (role == kRoles.end()) {
    return absl::InvalidArgumentError("the second word must be admin, writer or read-only");
  }
  const std::string& token = words[2];
  if (token.size() < kShortest || !IsVisibleAscii(token)) {
    return absl::InvalidArgumentError(
        absl::StrCat("the token, which is the third word, must be at least ", kShortest,
                     " visible ASCII characters; `openssl rand -hex 32` makes one"));
  }
  if (Find(token) != nullptr) return absl::InvalidArgumentError("an earlier line has this token");
  holders_.push_back(HolderOf(words[0], *role, token));
  return absl::OkStatus();
}

}  // namespace posewire
