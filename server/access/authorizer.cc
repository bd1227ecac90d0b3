#include "server/access/authorizer.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/base/names.h"
#include "core/base/outcome.h"
#include "core/base/status.h"

namespace posewire {
namespace {

absl::Status NotPermitted(std::string_view field, std::string_view message) {
  return Failure(Reason::kNotPermitted, field, message);
}

absl::StatusOr<std::string> BearerToken(std::string_view authorization) {
  constexpr absl::string_view kScheme = "Bearer ";
  const absl::string_view header(authorization.data(), authorization.size());
  if (absl::StartsWithIgnoreCase(header, kScheme)) {
    return std::string(absl::StripAsciiWhitespace(header.substr(kScheme.size())));
  }
  return Failure(Reason::kTokenMissing, "",
                 "this server needs a token, sent as `authorization: Bearer TOKEN`");
}

}  // namespace

absl::Status Principal::CheckSession(const std::string& session) const {
  if (!watch || watch->session == session) return absl::OkStatus();
  return NotPermitted("session", "this token watches only the session " + Quoted(watch->session));
}

absl::Status Principal::Discreet(const absl::Status& failure) const {
  if (!watch || !HasReason(failure, Reason::kSessionNotFound)) return failure;
  return Failure(Reason::kSessionNotFound, "session", "no session " + Quoted(watch->session));
}

void Authorizer::SetTokens(Tokens tokens) {
  const MutexLock lock(mutex_);
  tokens_ = std::make_shared<const Tokens>(std::move(tokens));
  ++revision_;
}

absl::Status Authorizer::Admit(std::string_view authorization, Role needed,
                               Principal& principal) const {
  MutexLock lock(mutex_);
  const std::shared_ptr<const Tokens> tokens = tokens_;
  principal.revision = revision_;
  lock.Unlock();
  if (tokens == nullptr) return absl::OkStatus();

  POSEWIRE_ASSIGN_OR_RETURN(const std::string token, BearerToken(authorization));
  if (const TokenHolder* holder = tokens->Find(token)) {
    principal.holder = {tokens, holder};
    if (holder->role >= needed) return absl::OkStatus();
    return NotPermitted("", "this call needs the role " + RoleName(needed) +
                                ", and the token's is " + RoleName(holder->role));
  }
  const std::optional<VerifiedWatchToken> verified = VerifyWatchToken(*tokens, token);
  if (!verified) return Failure(Reason::kTokenInvalid, "", "this server does not know the token");
  principal.holder = {tokens, verified->issuer};
  principal.watch = verified->grant;
  principal.watch_serial = verified->serial;
  if (HasExpired(verified->grant))
    return Failure(Reason::kTokenExpired, "", "the token has expired");
  if (needed == Role::kWatcher) return absl::OkStatus();
  return NotPermitted("", "this token can only watch a session");
}

bool Authorizer::HasExpired(const WatchGrant& grant) {
  return SecondsSince1970() >= static_cast<double>(grant.expires_at);
}

}  // namespace posewire
