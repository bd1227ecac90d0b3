#include "core/runtime/history/history.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/runtime/base/text.h"

namespace posewire {

History::History(Time window, uint64_t tick, Time time) : window_(window) {
  Frame& frame = *frames_.emplace_back(std::make_shared<Frame>());
  frame.tick = tick;
  frame.time = time;
}

std::shared_ptr<Frame> History::NewFrame(uint64_t tick, Time time) {
  std::shared_ptr<Frame> frame;
  if (spare_.empty()) {
    frame = std::make_shared<Frame>();
  } else {
    frame = std::move(spare_.back());
    spare_.pop_back();
  }
  frame->tick = tick;
  frame->time = time;
  return frame;
}

Frame& History::Push(Time dt) {
  const Frame& last = newest();
  std::shared_ptr<Frame> frame = NewFrame(last.tick + 1, last.time + dt);
  frame->ReserveAs(last);
  // The list reaches twice the window before Trim() closes its gap.
  if (const size_t room = 2 * frames().size() + 2; frames_.capacity() < room) {
    frames_.reserve(2 * room);
  }
  return *frames_.emplace_back(std::move(frame));
}

Frame* History::Open(uint64_t tick, Time time) {
  const auto mark_missing = [](Frame& frame) {
    frame.Resize(0);
    frame.missing = true;
  };
  while (newest().tick < tick) mark_missing(Push(0));
  if (const uint64_t first = oldest().tick; tick < first) {
    if (newest().tick - tick >= kMaxFrames || time < newest().time - window_) return nullptr;
    frames_.insert(frames_.begin() + static_cast<ptrdiff_t>(first_), first - tick, nullptr);
    for (size_t i = 0; i < first - tick; ++i) {
      mark_missing(*(frames_[first_ + i] = NewFrame(tick + i, time)));
    }
  }
  return frames()[tick - oldest().tick].get();
}

void History::Trim() {
  const Time horizon = newest().time - window_;
  while (first_ + 1 < frames_.size() &&
         (frames_.size() - first_ > kMaxFrames ||
          (frames_[first_]->time < horizon && frames_[first_ + 1]->time <= horizon))) {
    Recycle(frames_[first_++]);
  }
  // Closing the gap only when it is half the list moves one frame a step.
  if (2 * first_ < frames_.size()) return;
  frames_.erase(frames_.begin(), frames_.begin() + static_cast<ptrdiff_t>(first_));
  first_ = 0;
}

void History::ForgetBefore(uint64_t tick) {
  while (oldest().tick < tick) frames_[first_++] = nullptr;
  spare_.clear();
}

void History::RewindTo(uint64_t tick) {
  while (newest().tick > tick) {
    Recycle(frames_.back());
    frames_.pop_back();
  }
}

const Frame* History::Find(uint64_t tick) const {
  if (tick < oldest().tick || tick > newest().tick) return nullptr;
  return frames()[tick - oldest().tick].get();
}

void History::Prefetch(double tick) const {
  const double place = tick - static_cast<double>(newest().tick - (frames().size() - 1));
  const bool held = place >= 0 && place < static_cast<double>(frames().size() - 1);
  if (!held) return;
  for (const auto& frame : frames().subspan(static_cast<size_t>(place), 2)) frame->Prefetch();
}

void History::PrefetchForStep() const {
  for (const auto& frame : frames().first(std::min<size_t>(frames().size(), 2))) {
    posewire::Prefetch(std::span(frame.get(), 1));
  }
  if (!spare_.empty()) spare_.back()->Prefetch();
}

Result<Instant> History::Locate(std::optional<double> tick, std::string_view field) const {
  if (newest().missing) [[unlikely]] {
    return Error{Reason::kTickOutsideHistory, std::string(field), "no pose packet has arrived"};
  }
  if (!tick) return Instant{&newest()};
  if (!std::isfinite(*tick)) {
    return Error{Reason::kInvalidField, std::string(field),
                 "must be finite, but is " + NumberText(*tick)};
  }
  if (*tick < static_cast<double>(oldest().tick) || *tick > static_cast<double>(newest().tick)) {
    return Error{Reason::kTickOutsideHistory, std::string(field),
                 "tick " + NumberText(*tick, 15) + " is outside the history, which holds ticks " +
                     std::to_string(oldest().tick) + " to " + std::to_string(newest().tick)};
  }
  const auto whole = static_cast<uint64_t>(*tick);
  const double fraction = *tick - static_cast<double>(whole);
  const Instant instant{Find(whole), fraction > 0 ? Find(whole + 1) : nullptr, fraction};
  if (instant.frame->missing || (instant.next != nullptr && instant.next->missing)) [[unlikely]] {
    return *CheckArrived(whole, whole + 1, field);
  }
  return instant;
}

Result<const Frame*> History::LocateWhole(std::optional<double> tick) const {
  const Result<Instant> instant = Locate(tick);
  if (!instant.ok()) return instant.error();
  if (instant->next == nullptr) return instant->frame;
  return Error{Reason::kInvalidField, "tick", "must be whole, but is " + NumberText(*tick, 15)};
}

MaybeError History::CheckArrived(uint64_t first, uint64_t last, std::string_view field) const {
  for (uint64_t tick = first; tick <= last; ++tick) {
    if (const Frame* frame = Find(tick); frame != nullptr && frame->missing) {
      return Error{Reason::kTickOutsideHistory, std::string(field),
                   "no pose packet has brought tick " + std::to_string(tick) +
                       "; packets with `every_tick` leave no gaps"};
    }
  }
  return std::nullopt;
}

size_t History::MemoryBytes() const {
  size_t bytes = 0;
  for (const Frames list : {frames(), Frames(spare_)}) {
    for (const std::shared_ptr<Frame>& frame : list) bytes += frame->MemoryBytes();
  }
  return bytes;
}

void History::Recycle(std::shared_ptr<Frame>& frame) {
  if (frame.use_count() == 1) {
    // Copying the pointer orders this after another thread's last use; use_count() does not.
    spare_.emplace_back(frame)->Clear();
  }
  frame = nullptr;
}

}  // namespace posewire
