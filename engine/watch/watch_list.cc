#include "engine/watch/watch_list.h"

#include <utility>

#include "core/base/status.h"

namespace posewire {

absl::Status WatchList::Add(const v1::WatchRequest& request,
                            const std::shared_ptr<Watcher>& watcher, MessageSession& session) {
  WatchedPoses poses(request);
  POSEWIRE_RETURN_IF_ERROR(poses.Check(session));
  WatchFeed feed(std::move(poses));
  v1::WatchResponse first;
  POSEWIRE_RETURN_IF_ERROR(feed.Compose(session, &first));
  watcher->Offer(std::move(first));
  subscriptions_.emplace(watcher.get(), Subscription{watcher, std::move(feed)});
  return absl::OkStatus();
}

void WatchList::NoteStep(const v1::StepResponse& reply,
                         const std::vector<v1::FailedCommand>& failed) {
  if (subscriptions_.empty()) return;
  std::shared_ptr<v1::WatchedStep> step;
  if (!reply.events().empty() || !failed.empty()) {
    step = std::make_shared<v1::WatchedStep>();
    step->set_tick(reply.tick());
    *step->mutable_events() = reply.events();
    step->mutable_failed_commands()->Add(failed.begin(), failed.end());
  }
  for (auto& [address, subscription] : subscriptions_) {
    subscription.feed.NoteStep(step, reply.dropped_events());
    if (const auto watcher = subscription.watcher.lock()) watcher->Notify();
  }
}

void WatchList::NoteRewind(uint64_t tick) {
  for (auto& [address, subscription] : subscriptions_) {
    subscription.feed.NoteRewind(tick);
    if (const auto watcher = subscription.watcher.lock()) watcher->Notify();
  }
}

void WatchList::Compose(Watcher& watcher, MessageSession& session) {
  if (const auto subscription = subscriptions_.find(&watcher);
      subscription != subscriptions_.end()) {
    Serve(subscription->second.feed, watcher, session);
  }
}

std::vector<std::shared_ptr<Watcher>> WatchList::Dismiss(MessageSession& session,
                                                         const absl::Status& status) {
  // The last messages are all made at once, whether or not their watchers read.
  constexpr size_t kMostLastBytes = 16 << 20;
  size_t last_bytes = 0;
  std::vector<std::shared_ptr<Watcher>> watchers;
  for (auto& [address, subscription] : subscriptions_) {
    auto watcher = subscription.watcher.lock();
    if (watcher == nullptr || watcher->ended()) continue;
    if (watcher->has_news() && last_bytes < kMostLastBytes) {
      last_bytes += Serve(subscription.feed, *watcher, session);
    }
    watcher->End(status);
    watchers.push_back(std::move(watcher));
  }
  subscriptions_.clear();
  return watchers;
}

size_t WatchList::Count() {
  std::erase_if(subscriptions_, [](const auto& subscription) {
    const auto watcher = subscription.second.watcher.lock();
    return watcher == nullptr || watcher->ended();
  });
  return subscriptions_.size();
}

size_t WatchList::Serve(WatchFeed& feed, Watcher& watcher, MessageSession& session) {
  v1::WatchResponse message;
  if (const absl::Status status = feed.Compose(session, &message); !status.ok()) {
    watcher.End(status);
    return 0;
  }
  size_t pose_bytes = 0;
  for (const v1::PoseBatch& batch : message.poses()) pose_bytes += batch.data().size();
  watcher.Offer(std::move(message));
  return pose_bytes;
}

}  // namespace posewire
