#include "core/history/history.h"

#include <utility>

#include "absl/strings/str_format.h"
#include "core/base/status.h"

namespace posewire {

History::History(Time window, uint64_t tick, Time time) : window_(window) {
  frames_.push_back(std::make_unique<Frame>(Frame{tick, time}));
}

Frame& History::Push(Time dt) {
  std::unique_ptr<Frame> frame;
  if (spare_.empty()) {
    frame = std::make_unique<Frame>();
  } else {
    frame = std::move(spare_.back());
    spare_.pop_back();
  }
  const Frame& last = newest();
  frame->tick = last.tick + 1;
  frame->time = last.time + dt;
  // Growing by doubling would leave up to half of every frame unused.
  frame->appearances.reserve(last.appearances.size());
  if (frame->recipes.ops.capacity() < last.recipes.ops.size()) {
    frame->recipes.ops.reserve(last.recipes.ops.size() + last.recipes.ops.size() / 16);
  }
  return *frames_.emplace_back(std::move(frame));
}

void History::Trim() {
  const Time horizon = newest().time - window_;
  size_t dropped = 0;
  while (dropped + 1 < frames_.size() &&
         (frames_.size() - dropped > kMaxFrames ||
          (frames_[dropped]->time < horizon && frames_[dropped + 1]->time <= horizon))) {
    Recycle(std::move(frames_[dropped++]));
  }
  frames_.erase(frames_.begin(), frames_.begin() + static_cast<ptrdiff_t>(dropped));
}

void History::RewindTo(uint64_t tick) {
  while (newest().tick > tick) {
    Recycle(std::move(frames_.back()));
    frames_.pop_back();
  }
}

const Frame* History::Find(uint64_t tick) const {
  if (tick < oldest().tick || tick > newest().tick) return nullptr;
  return frames_[tick - oldest().tick].get();
}

absl::StatusOr<Instant> History::Locate(std::optional<double> tick, std::string_view field) const {
  if (!tick) return Instant{&newest()};
  const bool held =
      *tick >= static_cast<double>(oldest().tick) && *tick <= static_cast<double>(newest().tick);
  if (!held) {
    return Failure(absl::StatusCode::kOutOfRange, "TICK_OUTSIDE_HISTORY", field,
                   absl::StrFormat("tick %.15g is outside the history, which holds ticks %d to %d",
                                   *tick, oldest().tick, newest().tick));
  }
  const auto whole = static_cast<uint64_t>(*tick);
  const double fraction = *tick - static_cast<double>(whole);
  return Instant{Find(whole), fraction > 0 ? Find(whole + 1) : nullptr, fraction};
}

size_t History::MemoryBytes() const {
  size_t bytes = 0;
  for (const auto* list : {&frames_, &spare_}) {
    for (const std::unique_ptr<Frame>& frame : *list) bytes += frame->MemoryBytes();
  }
  return bytes;
}

void History::Recycle(std::unique_ptr<Frame> frame) {
  frame->Clear();
  spare_.push_back(std::move(frame));
}

}  // namespace posewire
