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

// It only promises messages. Watcher::Flush() makes them, once the session's lock has been let go.
// Not thread-safe: that lock guards it.
class WatchList {
 public:
  // Checks the request, and promises the watcher its first message. It must come from
  // std::make_shared.
  absl::Status Add(const v1::WatchRequest& request, const std::shared_ptr<Watcher>& watcher,
                   const MessageSession& session);
  absl::Status Change(const v1::ChangeWatchRequest& request);

  void NoteStep(const v1::StepResponse& reply, const std::vector<v1::FailedCommand>& failed);
  void NoteRewind(uint64_t tick);

  // Promises the watcher its next message.
  void Compose(Watcher& watcher, const MessageSession& session);

  // Promises everyone what they have not yet seen, and ends their watches with `status`. The caller
  // must Flush() each.
  std::vector<std::shared_ptr<Watcher>> Dismiss(const MessageSession& session,
                                                const absl::Status& status);

  // Those who are still there.
  size_t Count();

 private:
  struct Subscription {
    std::weak_ptr<Watcher> watcher;
    std::string id;
    bool wants_steps;  // Otherwise its packets carry the events.
    WatchNews news;
    std::shared_ptr<WatchFeed> feed;
  };

  const std::shared_ptr<SharedView>& ViewOf(const MessageSession& session);
  Watcher::Composer NextMessage(Subscription& subscription, const MessageSession& session);

  // A subscription's weak pointer keeps the address from going to another watcher.
  std::unordered_map<const Watcher*, Subscription> subscriptions_;
  // Of the session as it stands, or null.
  std::shared_ptr<SharedView> view_;
};

}  // namespace posewire
