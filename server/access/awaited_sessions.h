// Decides the incarnation of a session that does not exist yet, so that a watch token can name it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "common/mutex.h"
#include "posewire/v1/hosting.pb.h"

namespace posewire {

// An incarnation follows from the request id that made the session. So this keeps an id for each
// awaited name, and the next call that makes the session uses it in place of its own. It is in
// memory only: a session that is made after a restart has an incarnation that no token names.
// Thread-safe.
class AwaitedSessions {
 public:
  using Maker = std::function<absl::StatusOr<v1::SessionInfo>(const std::string& request_id)>;

  static constexpr size_t kMost = 10'000;

  // The request id of the next session of that name, or of the one that is being made. It holds
  // until `expires_at`, on the clock that gave `now`. Fails if too many names are awaited.
  absl::StatusOr<std::string> Await(const std::string& name, int64_t now, int64_t expires_at);

  // Calls `make` with the id that it is to use. A repeated call gets the same one again.
  absl::StatusOr<v1::SessionInfo> Make(const std::string& name, const std::string& request_id,
                                       const Maker& make);

 private:
  struct Entry {
    std::string id;
    // 0 unless a token names it.
    int64_t expires_at = 0;
    // The own id of the call that is making the session, or has made it.
    std::optional<std::string> maker;
    bool made = false;
  };

  Mutex mutex_;
  std::map<std::string, Entry> entries_ ABSL_GUARDED_BY(mutex_);
  int64_t swept_at_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace posewire
