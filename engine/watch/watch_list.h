// Everyone who watches one session.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "absl/status/status.h"
#include "core/messages/session/message_session.h"
#include "engine/watch/watch_feed.h"
#include "engine/watch/watcher.h"
#include "posewire/v1/watch.pb.h"

namespace posewire {

// Not thread-safe: the session's lock guards it.
class WatchList {
 public:
  // Checks the request, and offers the watcher its first message. It must come from
  // std::make_shared.
  absl::Status Add(const v1::WatchRequest& request, const std::shared_ptr<Watcher>& watcher,
                   MessageSession& session);

  void NoteStep(const v1::StepResponse& reply, const std::vector<v1::FailedCommand>& failed);
  void NoteRewind(uint64_t tick);

  // Offers the watcher its next message, or ends it if the session can no longer answer it.
  void Compose(Watcher& watcher, MessageSession& session);

  // Offers everyone what they have not yet seen, and ends their watches with `status`. The caller
  // must Flush() each.
  std::vector<std::shared_ptr<Watcher>> Dismiss(MessageSession& session,
                                                const absl::Status& status);

  // Those who are still there.
  size_t Count();

 private:
  struct Subscription {
    std::weak_ptr<Watcher> watcher;
    WatchFeed feed;
  };

  // Returns the bytes of the poses that it offered.
  static size_t Serve(WatchFeed& feed, Watcher& watcher, MessageSession& session);

  // A subscription's weak pointer keeps the address from going to another watcher.
  std::unordered_map<const Watcher*, Subscription> subscriptions_;
};

}  // namespace posewire
