// Decides who may make a call.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "common/mutex.h"
#include "server/access/tokens.h"
#include "server/access/watch_token.h"

namespace posewire {

// What a call's token proved.
struct Principal {
  // Fails for a watch token of another session.
  absl::Status CheckSession(const std::string& session) const;
  // A failure as this caller may hear it. A watch token is told no other session's name.
  absl::Status Discreet(const absl::Status& failure) const;

  // The line of the tokens file; of a watch token, the one that signed it. Null without tokens.
  std::shared_ptr<const TokenHolder> holder;
  std::optional<WatchGrant> watch;
  std::string watch_serial;
  uint64_t revision = 0;
};

// Lets everyone do everything until it is given tokens. Thread-safe.
class Authorizer {
 public:
  void SetTokens(Tokens tokens);

  // `authorization` is the call's header, or empty. No failure holds any part of it. `principal`
  // also names a caller who is known but may not do this.
  absl::Status Admit(std::string_view authorization, Role needed, Principal& principal) const;

  // False if the call must be admitted again: the tokens have changed, or its own has expired.
  bool IsCurrent(const Principal& principal) const {
    return principal.revision == revision_.load(std::memory_order_relaxed) &&
           (!principal.watch || !HasExpired(*principal.watch));
  }

 private:
  static bool HasExpired(const WatchGrant& grant);

  mutable Mutex mutex_;
  std::shared_ptr<const Tokens> tokens_ ABSL_GUARDED_BY(mutex_);
  std::atomic<uint64_t> revision_ = 0;
};

}  // namespace posewire
