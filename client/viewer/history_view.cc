#include "client/viewer/history_view.h"

#include <algorithm>
#include <cmath>

#include "core/base/status.h"

namespace posewire::viewer {
namespace {

constexpr Time kLongestHistory = 60 * kSecond;

}  // namespace

const Character* StateIn(const Frame& frame, uint64_t character) {
  if (frame.missing) return nullptr;
  const auto found = std::ranges::lower_bound(frame.characters, character, {}, &Character::id);
  return found != frame.characters.end() && found->id == character ? &*found : nullptr;
}

History NoHistory() {
  History history(kLongestHistory);
  history.newest().missing = true;
  return history;
}

void PutFrame(const Frame& frame, History& history) {
  const Frame& newest = history.newest();
  if (newest.missing || frame.tick <= history.oldest().tick ||
      frame.tick >= newest.tick + History::kMaxFrames) {
    history = History(kLongestHistory, frame.tick, frame.time);
  } else {
    history.RewindTo(frame.tick - 1);
  }
  *history.Open(frame.tick, frame.time) = frame;
}

uint64_t OldestTickWithin(const History& history, size_t bytes) {
  const uint64_t room = std::max<uint64_t>(bytes / history.newest().MemoryBytes(), 1);
  return history.newest().tick - std::min<uint64_t>(room, history.frames().size() - 1);
}

HistoryView::HistoryView(const History& history) : history_(history) {
  for (const std::shared_ptr<Frame>& frame : history.frames()) {
    if (frame->graphs.empty()) continue;
    session_.emplace(history, frame->graphs);
    break;
  }
}

v1::QueryResult HistoryView::Ask(const v1::Query& query) {
  v1::QueryResult failure;
  if (!session_) return failure;
  absl::StatusOr<v1::QueryResult> result = session_->Ask(query);
  if (result.ok()) return *std::move(result);
  *failure.mutable_error() = ToError(result.status());
  return failure;
}

TimePoint HistoryView::Nearest(double tick) const {
  tick = std::clamp(tick, TimeOf(history_.oldest()).tick, TimeOf(history_.newest()).tick);
  if (const Result<Instant> at = history_.Locate(tick); at.ok()) {
    const Frame& next = at->next != nullptr ? *at->next : *at->frame;
    return {tick, std::lerp(ToSeconds(at->frame->time), ToSeconds(next.time), at->fraction)};
  }
  const Frame* nearest = nullptr;
  for (const std::shared_ptr<Frame>& frame : history_.frames()) {
    if (!frame->missing && (nearest == nullptr || TimeOf(*frame).tick <= tick))
      nearest = frame.get();
  }
  return nearest != nullptr ? TimeOf(*nearest) : TimePoint{};
}

double HistoryView::TickAt(double seconds) const {
  const History::Frames frames = history_.frames();
  const auto later = std::ranges::upper_bound(
      frames, seconds, {}, [](const auto& frame) { return ToSeconds(frame->time); });
  if (later == frames.begin()) return TimeOf(**later).tick;
  const TimePoint before = TimeOf(**std::prev(later));
  if (later == frames.end()) return before.tick;
  return before.tick + (seconds - before.seconds) / (TimeOf(**later).seconds - before.seconds);
}

}  // namespace posewire::viewer
