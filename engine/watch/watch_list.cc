#include "engine/watch/watch_list.h"

#include <atomic>
#include <utility>

#include "common/naming.h"
#include "core/base/status.h"

namespace posewire {
namespace {

template <typename Request>
absl::StatusOr<WatchNews::Characters> CharactersOf(const Request& request, bool everyone) {
  if (everyone && !request.characters().empty()) {
    return InvalidField("everyone", "cannot be given together with `characters`");
  }
  return std::make_shared<const WatchedCharacters>(request.characters(), everyone);
}

absl::Status CheckNoPoseFields(const v1::WatchRequest& request) {
  if (request.bones().empty() && request.lod().empty() &&
      request.space() == v1::SPACE_UNSPECIFIED && request.encoding() == v1::ENCODING_UNSPECIFIED) {
    return absl::OkStatus();
  }
  return InvalidField("packets", "cannot be given with `bones`, `lod`, `space` or `encoding`");
}

}  // namespace

absl::Status WatchList::Add(const v1::WatchRequest& request,
                            const std::shared_ptr<Watcher>& watcher,
                            const MessageSession& session) {
  const bool packets = request.has_packets();
  if (packets) POSEWIRE_RETURN_IF_ERROR(CheckNoPoseFields(request));
  POSEWIRE_ASSIGN_OR_RETURN(
      WatchNews::Characters characters,
      CharactersOf(request, packets ? request.packets().everyone() : request.characters().empty()));
  Subscription subscription{watcher, MakeUpName("watch"), !packets,
                            WatchNews(std::move(characters)), std::make_shared<WatchFeed>(request)};
  POSEWIRE_RETURN_IF_ERROR(subscription.feed->Check(*ViewOf(session)));
  watcher->Promise([first = NextMessage(subscription, session), id = subscription.id] {
    Watcher::Update update = first();
    if (update.ok()) (*update)->set_watch(id);
    return update;
  });
  subscriptions_.emplace(watcher.get(), std::move(subscription));
  return absl::OkStatus();
}

absl::Status WatchList::Change(const v1::ChangeWatchRequest& request) {
  POSEWIRE_ASSIGN_OR_RETURN(WatchNews::Characters characters,
                            CharactersOf(request, request.everyone()));
  for (auto& [address, subscription] : subscriptions_) {
    const auto watcher = subscription.id == request.watch() ? subscription.watcher.lock() : nullptr;
    if (watcher == nullptr || watcher->ended()) continue;
    // `WatchRequest` could not ask for that again.
    if (subscription.wants_steps && !characters->everyone() && characters->ids().empty()) {
      return InvalidField("characters",
                          "must not be empty for a watch of poses; cancel it instead");
    }
    subscription.news.NoteChange(std::move(characters));
    watcher->Notify();
    return absl::OkStatus();
  }
  return Failure(Reason::kWatchNotFound, "watch",
                 "the session has no such watch; it may have ended");
}

void WatchList::NoteStep(const v1::StepResponse& reply,
                         const std::vector<v1::FailedCommand>& failed) {
  view_ = nullptr;
  if (subscriptions_.empty()) return;
  std::shared_ptr<v1::WatchedStep> step;
  if (!reply.events().empty() || !failed.empty()) {
    step = std::make_shared<v1::WatchedStep>();
    step->set_tick(reply.tick());
    *step->mutable_events() = reply.events();
    step->mutable_failed_commands()->Add(failed.begin(), failed.end());
  }
  for (auto& [address, subscription] : subscriptions_) {
    subscription.news.NoteStep(subscription.wants_steps ? step : nullptr, reply.dropped_events());
    if (const auto watcher = subscription.watcher.lock()) watcher->Notify();
  }
}

void WatchList::NoteRewind(uint64_t tick) {
  view_ = nullptr;
  for (auto& [address, subscription] : subscriptions_) {
    subscription.news.NoteRewind(tick);
    if (const auto watcher = subscription.watcher.lock()) watcher->Notify();
  }
}

void WatchList::Compose(Watcher& watcher, const MessageSession& session) {
  if (const auto found = subscriptions_.find(&watcher); found != subscriptions_.end()) {
    watcher.Promise(NextMessage(found->second, session));
  }
}

std::vector<std::shared_ptr<Watcher>> WatchList::Dismiss(const MessageSession& session,
                                                         const absl::Status& status) {
  // The last messages are all made at once, whether or not their watchers read.
  constexpr size_t kMostLastBytes = size_t{16} << 20;
  const auto last_bytes = std::make_shared<std::atomic<size_t>>(0);
  std::vector<std::shared_ptr<Watcher>> watchers;
  for (auto& [address, subscription] : subscriptions_) {
    auto watcher = subscription.watcher.lock();
    if (watcher == nullptr || watcher->ended()) continue;
    if (watcher->has_news()) {
      watcher->Promise([last = NextMessage(subscription, session), last_bytes] {
        Watcher::Update update = *last_bytes < kMostLastBytes ? last() : std::nullopt;
        if (update.ok() && *update) *last_bytes += (*update)->ByteSizeLong();
        return update;
      });
    }
    watcher->End(status);
    watchers.push_back(std::move(watcher));
  }
  subscriptions_.clear();
  view_ = nullptr;
  return watchers;
}

size_t WatchList::Count() {
  std::erase_if(subscriptions_, [](const auto& subscription) {
    const auto watcher = subscription.second.watcher.lock();
    return watcher == nullptr || watcher->ended();
  });
  return subscriptions_.size();
}

const std::shared_ptr<SharedView>& WatchList::ViewOf(const MessageSession& session) {
  if (view_ == nullptr) view_ = std::make_shared<SharedView>(session);
  return view_;
}

Watcher::Composer WatchList::NextMessage(Subscription& subscription,
                                         const MessageSession& session) {
  return [feed = subscription.feed, view = ViewOf(session),
          news = subscription.news.Take()]() -> Watcher::Update {
    POSEWIRE_ASSIGN_OR_RETURN(v1::WatchResponse message, feed->Compose(*view, news));
    return message;
  };
}

}  // namespace posewire
