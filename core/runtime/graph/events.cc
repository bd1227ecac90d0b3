#include "core/runtime/graph/events.h"

#include <algorithm>
#include <tuple>

namespace posewire {
namespace {

// However large the crowd, a character may send this many.
constexpr size_t kGraceEvents = 64;

}  // namespace

void EventSink::Clear() {
  events_.clear();
  spans_.clear();
  open_spans_.clear();
  dropped_ = 0;
}

void EventSink::Send(const EventSource& source, EventKind kind, const std::string& name,
                     double fraction) {
  // Windows and states come in pairs that the game relies on, so only plain notifies are held back.
  if (kind == EventKind::kNotify && sent_ >= 2 * allowance_ + kGraceEvents) {
    ++dropped_;
    return;
  }
  ++sent_;
  events_.push_back({character_, epoch_, static_cast<uint32_t>(events_.size()), source, kind, &name,
                     static_cast<float>(fraction)});
}

void EventSink::OpenSpan(int64_t clock, const void* window, int name, double fraction) {
  if (FindSpan(clock, window) != open_spans_.end()) return;
  open_spans_.push_back({clock, window, spans_.size()});
  spans_.push_back({character_, name, static_cast<float>(fraction)});
}

void EventSink::CloseSpan(int64_t clock, const void* window, double fraction) {
  const auto open = FindSpan(clock, window);
  if (open == open_spans_.end()) return;
  spans_[open->span].to = static_cast<float>(fraction);
  open_spans_.erase(open);
}

void EventSink::Append(const EventSink& later) {
  for (const Event& event : later.events_) {
    events_.push_back(event);
    events_.back().serial = static_cast<uint32_t>(events_.size() - 1);
  }
  spans_.insert(spans_.end(), later.spans_.begin(), later.spans_.end());
  dropped_ += later.dropped_;
}

void EventSink::Sort() {
  const auto before = [](const Event& a, const Event& b) {
    return std::tie(a.character, a.epoch, a.source.order, a.serial) <
           std::tie(b.character, b.epoch, b.source.order, b.serial);
  };
  if (!std::is_sorted(events_.begin(), events_.end(), before)) {
    std::sort(events_.begin(), events_.end(), before);
  }
}

std::vector<EventSink::OpenWindow>::iterator EventSink::FindSpan(int64_t clock,
                                                                 const void* window) {
  return std::find_if(open_spans_.begin(), open_spans_.end(), [&](const OpenWindow& open) {
    return open.clock == clock && open.window == window;
  });
}

}  // namespace posewire
