// The bearer tokens that a server accepts, as its tokens file lists them.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace posewire {

// Each may do all that those before it may. The first is that of watch tokens.
enum class Role : uint8_t { kWatcher, kReadOnly, kWriter, kAdmin };

std::string RoleName(Role role);

using Mac = std::array<unsigned char, 32>;

// HMAC-SHA-256.
Mac Sign(std::string_view key, std::string_view text);
std::string_view AsText(const Mac& mac);
// Its time does not depend on where they differ.
bool EqualInConstantTime(std::string_view a, std::string_view b);

// A line of the file. It keeps what is derived from the token, and not the token.
struct TokenHolder {
  std::string name;
  Role role = Role::kReadOnly;
  Mac fingerprint{};
  // Signs the watch tokens that it asks for, which carry the id.
  Mac signing_key{};
  std::string key_id;
};

class Tokens {
 public:
  static constexpr size_t kShortest = 16;
  static constexpr size_t kKeyIdBytes = 8;

  // Lines of `NAME ROLE TOKEN`. A failure gives the line's number and none of its text, any part of
  // which may be a secret in the wrong place.
  static absl::StatusOr<Tokens> Parse(std::string_view text);

  // Just this one, as the admin `default`.
  static Tokens OfOneAdmin(std::string_view token);

  // Null if there is none. It takes as long whichever token matches, and however nearly.
  const TokenHolder* Find(std::string_view token) const;

  const std::vector<TokenHolder>& holders() const { return holders_; }

 private:
  absl::Status AddLine(std::string_view line);

  std::vector<TokenHolder> holders_;
};

}  // namespace posewire
