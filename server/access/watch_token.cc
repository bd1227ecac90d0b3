#include "server/access/watch_token.h"

#include <chrono>
#include <random>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace posewire {
namespace {

// A token is these parts, joined by dots. The signature is over the text of the others.
enum Part : uint8_t {
  kFormat,
  kKeyId,
  kSerial,
  kExpiry,
  kSession,
  kIncarnation,
  kVisible,
  kSignature,
  kPartCount
};
constexpr char kFormatName[] = "pww2";

std::string InBase64(std::string_view bytes) {
  return absl::WebSafeBase64Escape(std::string(bytes));
}

std::string SignatureOf(const TokenHolder& issuer, std::string_view claims) {
  return InBase64(AsText(Sign(AsText(issuer.signing_key), claims)));
}

constexpr char kEveryone[] = "all";

bool ReadVisible(const std::string& text, WatchGrant& grant) {
  if (text == kEveryone) return true;
  grant.visible.emplace();
  for (const auto id : absl::StrSplit(text, '-', absl::SkipEmpty())) {
    if (!absl::SimpleAtoi(id, &grant.visible->emplace_back())) return false;
  }
  return true;
}

}  // namespace

double SecondsSince1970() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::string MakeWatchToken(const TokenHolder& issuer, const WatchGrant& grant) {
  std::random_device random;
  const std::string claims =
      absl::StrFormat("%s.%s.%08x%08x.%d.%s.%d.%s", kFormatName, InBase64(issuer.key_id), random(),
                      random(), grant.expires_at, InBase64(grant.session), grant.incarnation,
                      grant.visible ? absl::StrJoin(*grant.visible, "-") : kEveryone);
  return absl::StrCat(claims, ".", SignatureOf(issuer, claims));
}

std::optional<VerifiedWatchToken> VerifyWatchToken(const Tokens& tokens, std::string_view token) {
  const std::vector<std::string> parts =
      absl::StrSplit(std::string(token), absl::MaxSplits('.', kPartCount));
  std::string key_id;
  if (parts.size() != kPartCount || parts[kFormat] != kFormatName ||
      !absl::WebSafeBase64Unescape(parts[kKeyId], &key_id)) {
    return std::nullopt;
  }
  for (const TokenHolder& holder : tokens.holders()) {
    if (holder.role < Role::kWriter || !EqualInConstantTime(holder.key_id, key_id)) continue;
    VerifiedWatchToken verified{.issuer = &holder, .serial = parts[kSerial]};
    const std::string_view claims = token.substr(0, token.rfind('.'));
    if (EqualInConstantTime(SignatureOf(holder, claims), parts[kSignature]) &&
        absl::SimpleAtoi(parts[kExpiry], &verified.grant.expires_at) &&
        absl::SimpleAtoi(parts[kIncarnation], &verified.grant.incarnation) &&
        ReadVisible(parts[kVisible], verified.grant) &&
        absl::WebSafeBase64Unescape(parts[kSession], &verified.grant.session)) {
      return verified;
    }
  }
  return std::nullopt;
}

}  // namespace posewire
