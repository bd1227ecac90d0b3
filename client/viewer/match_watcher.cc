#include "client/viewer/match_watcher.h"

#include <algorithm>

#include "core/base/status.h"

namespace posewire::viewer {
namespace {

constexpr double kUpdatesPerSecond = 30;
// A page that has been silent for this long is closed, hidden or paused.
constexpr std::chrono::seconds kPagePatience(10);
constexpr std::chrono::seconds kBetweenAttempts(1);
constexpr size_t kMostWatched = 900;
constexpr size_t kMostWatchedBytes = size_t{256} << 20U;

void Keep(WatchedPoses latest, std::vector<WatchedPoses>& watched) {
  const size_t most =
      std::clamp<size_t>(kMostWatchedBytes / (latest.poses->ByteSizeLong() + 1), 1, kMostWatched);
  watched.push_back(std::move(latest));
  if (watched.size() > most)
    watched.erase(watched.begin(), watched.end() - static_cast<ptrdiff_t>(most));
}

}  // namespace

void MatchWatcher::Poll() {
  std::unique_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  const bool wanted = last_asked_ && now - *last_asked_ < kPagePatience;
  const bool broken = ended_ && now - *ended_ > kBetweenAttempts;
  lock.unlock();
  if (!wanted || broken) Stop();
  if (!wanted || stream_ != nullptr) return;

  v1::WatchRequest request;
  request.set_session(session_);
  request.set_rate(kUpdatesPerSecond);
  stream_ = server_.Watch(request);
  thread_ = std::thread([this] {
    const absl::Status status = Follow();
    const std::lock_guard ending(mutex_);
    latest_.ready = false;
    ended_ = Clock::now();
    if (stopping_) return;
    const bool over = status.ok() || absl::IsNotFound(status);
    latest_.trouble = over ? "The session has ended." : std::string(status.message());
  });
}

void MatchWatcher::Stop() {
  if (stream_ == nullptr) return;
  std::unique_lock lock(mutex_);
  stopping_ = true;
  lock.unlock();
  stream_->Cancel();
  thread_.join();
  stream_ = nullptr;
  lock.lock();
  stopping_ = false;
  ended_.reset();
}

absl::Status MatchWatcher::Follow() {
  v1::GetSessionRequest get;
  get.set_session(session_);
  POSEWIRE_ASSIGN_OR_RETURN(const v1::SessionInfo session, server_.GetSession(get));
  v1::WatchResponse update;
  for (bool first = true;; first = false) {
    POSEWIRE_ASSIGN_OR_RETURN(const bool more, stream_->Next(&update));
    if (!more) return absl::OkStatus();
    auto poses = std::make_shared<v1::PackedPoses>();
    poses->mutable_batches()->Swap(update.mutable_poses());
    update.clear_layouts();

    const std::lock_guard lock(mutex_);
    if (first || (update.has_rewound_to() && update.rewound_to() == 0)) journal_.Clear();
    journal_.Add(update);
    std::vector<WatchedPoses> watched = std::move(latest_.watched);
    const uint64_t stands_until = update.has_rewound_to() ? update.rewound_to() : update.tick();
    std::erase_if(watched, [&](const WatchedPoses& earlier) {
      return first || earlier.tick > stands_until || earlier.tick == update.tick();
    });
    Keep({update.tick(), std::move(poses)}, watched);
    latest_ = {.epoch = journal_.epoch(),
               .ready = true,
               .latest_tick = update.tick(),
               .history = session.options().has_history() ? session.options().history() : 1,
               .now = static_cast<double>(update.tick()),
               .watched = std::move(watched)};
  }
}

Moment MatchWatcher::Now(uint64_t first_update) {
  const std::lock_guard lock(mutex_);
  last_asked_ = Clock::now();
  Moment moment = latest_;
  moment.journal = journal_.UpdatesJson(first_update);
  return moment;
}

text::Json MatchWatcher::UpdatesJson(uint64_t first_update) {
  const std::lock_guard lock(mutex_);
  return journal_.UpdatesJson(first_update);
}

void MatchWatcher::Remember(const v1::Inspection& inspection) {
  const std::lock_guard lock(mutex_);
  journal_.Add(inspection);
}

std::optional<v1::Inspection> MatchWatcher::InspectionAt(uint64_t character, uint64_t tick) {
  const std::lock_guard lock(mutex_);
  return journal_.InspectionAt(character, tick);
}

}  // namespace posewire::viewer
