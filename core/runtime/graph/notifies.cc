#include "core/runtime/graph/notifies.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>
#include <utility>

#include "core/runtime/base/hash.h"

namespace posewire {

// One crossing. Its times run forward from 0 to the clip's length, whichever way the clip plays.
class NotifyTrack::Walk {
 public:
  Walk(const NotifyTrack& track, NotifyCursor& cursor, Time advance, const NotifyTarget& target)
      : track_(track),
        cursor_(cursor),
        target_(target),
        backward_(advance < 0),
        distance_(std::abs(advance)),
        at_(Mirrored(cursor.time)),
        includes_start_(!cursor.started) {}

  void Run(bool wraps) {
    const Time length = track_.length_;
    if (wraps && at_ == length && !includes_start_) {
      // It turns round on the seam. Arriving there sent the notifies of both sides, but starting
      // there sent only those of this one.
      includes_start_ = cursor_.only_stood;
      track_.CloseWindows(cursor_, target_, target_.from);
      cursor_.spent = 0;
      at_ = 0;
    }
    MatchWindowsToStart();
    CrossUntil(std::min(at_ + distance_, length));
    while (wraps && at_ == length) {
      cursor_.spent = 0;
      at_ = 0;
      includes_start_ = true;
      SkipUnheardPasses();
      CrossUntil(std::min(distance_ - travelled_, length));
    }
    cursor_.time = Mirrored(at_);
    cursor_.only_stood = distance_ == 0 && (cursor_.only_stood || !cursor_.started);
    cursor_.started = true;
  }

 private:
  Time Mirrored(Time time) const { return backward_ ? track_.length_ - time : time; }

  double FractionAt(Time time) const {
    const double share = distance_ == 0 ? 0 : Ratio(travelled_ + time - at_, distance_);
    return target_.from + (target_.to - target_.from) * share;
  }

  // Opens the windows that the clip stands in, and ends those that it has turned away from.
  void MatchWindowsToStart() {
    if (!target_.opens_windows) {
      track_.CloseWindows(cursor_, target_, target_.from);
      return;
    }
    for (size_t i = 0; i < track_.windows_.size(); ++i) {
      const Notify& window = track_.notifies_[track_.windows_[i]];
      const uint64_t bit = uint64_t{1} << i;
      const Time enter = Mirrored(backward_ ? window.end : window.time);
      const bool inside = at_ >= enter && at_ < enter + (window.end - window.time);
      if ((cursor_.open & bit) == 0) {
        // A first step that starts on the edge crosses it, in order with the notifies there.
        const bool crosses_edge = includes_start_ && at_ == enter;
        if (inside && !crosses_edge) Enter(window, bit, at_);
      } else if (!inside && distance_ > 0) {
        Leave(window, bit, at_);
      } else {
        target_.sink.OpenSpan(target_.clock, &window, window.window_name, target_.from);
      }
    }
  }

  void CrossUntil(Time until) {
    const std::vector<Edge>& edges = track_.edges_[backward_ ? 1 : 0];
    const Time first = includes_start_ ? at_ : at_ + 1;
    auto edge = std::lower_bound(edges.begin(), edges.end(), first,
                                 [](const Edge& e, Time time) { return e.time < time; });
    for (; edge != edges.end() && edge->time <= until; ++edge) {
      const Notify& notify = track_.notifies_[edge->notify];
      if (edge->kind == EdgeKind::kEnter) {
        Enter(notify, edge->bit, edge->time);
      } else if (edge->kind == EdgeKind::kLeave) {
        Leave(notify, edge->bit, edge->time);
      } else if ((cursor_.sent_early & edge->bit) != 0) {
        cursor_.sent_early &= ~edge->bit;
      } else if (target_.hears && target_.source.weight >= notify.min_weight) {
        Send(EventKind::kNotify, notify, edge->time);
      }
    }
    travelled_ += until - at_;
    at_ = until;
  }

  // A pass that nothing hears leaves no trace, so a huge step need not walk through each one.
  void SkipUnheardPasses() {
    const Time passes = (distance_ - travelled_) / track_.length_;
    if (passes == 0) return;
    uint64_t heard = 0;
    for (const Notify& notify : track_.notifies_) {
      if (!target_.hears || target_.source.weight < notify.min_weight) continue;
      if (!notify.is_window()) ++heard;
      if (notify.is_window() && target_.opens_windows) heard += 2;
    }
    if (heard > 0 && !target_.sink.over_budget()) return;
    target_.sink.Drop(heard * passes);
    cursor_.sent_early = 0;
    travelled_ += passes * track_.length_;
  }

  void Enter(const Notify& window, uint64_t bit, Time time) {
    if (!target_.opens_windows || ((cursor_.spent | cursor_.open) & bit) != 0) return;
    cursor_.spent |= bit;
    if (target_.source.weight < window.min_weight) return;
    cursor_.open |= bit;
    target_.sink.OpenSpan(target_.clock, &window, window.window_name, FractionAt(time));
    Send(EventKind::kBegin, window, time);
  }

  void Leave(const Notify& window, uint64_t bit, Time time) {
    if ((cursor_.open & bit) == 0) return;
    cursor_.open &= ~bit;
    target_.sink.CloseSpan(target_.clock, &window, FractionAt(time));
    Send(EventKind::kEnd, window, time);
  }

  void Send(EventKind kind, const Notify& notify, Time time) {
    target_.sink.Send(target_.source, kind, notify.name, FractionAt(time));
  }

  const NotifyTrack& track_;
  NotifyCursor& cursor_;
  const NotifyTarget& target_;
  bool backward_;
  Time distance_;
  Time travelled_ = 0;
  Time at_;
  bool includes_start_;
};

NotifyTrack::NotifyTrack(Time length, std::vector<Notify> notifies)
    : length_(length), notifies_(std::move(notifies)) {
  auto& [forward, backward] = edges_;
  for (int i = 0; i < static_cast<int>(notifies_.size()); ++i) {
    const Notify& notify = notifies_[i];
    signature_ = HashText(notify.name, HashInteger(notify.is_window() ? 1 : 0, signature_));
    if (!notify.is_window()) {
      const uint64_t bit = i < kMaxNotifyBits ? uint64_t{1} << i : 0;
      forward.push_back({notify.time, EdgeKind::kMoment, i, bit});
      backward.push_back({length - notify.time, EdgeKind::kMoment, i, bit});
      continue;
    }
    const uint64_t bit = uint64_t{1} << windows_.size();
    windows_.push_back(i);
    forward.push_back({notify.time, EdgeKind::kEnter, i, bit});
    forward.push_back({notify.end, EdgeKind::kLeave, i, bit});
    backward.push_back({length - notify.end, EdgeKind::kEnter, i, bit});
    backward.push_back({length - notify.time, EdgeKind::kLeave, i, bit});
  }
  // At one time, windows end first and the rest go in file order.
  for (std::vector<Edge>& edges : edges_) {
    std::sort(edges.begin(), edges.end(), [](const Edge& a, const Edge& b) {
      return std::tuple(a.time, a.kind != EdgeKind::kLeave, a.notify) <
             std::tuple(b.time, b.kind != EdgeKind::kLeave, b.notify);
    });
  }
}

NotifyTrack NotifyTrack::From(Time start) const {
  std::vector<Notify> moved = notifies_;
  for (Notify& notify : moved) {
    notify.end = std::max<Time>(notify.end - start, notify.is_window() ? 1 : 0);
    notify.time = std::max<Time>(notify.time - start, 0);
  }
  return {length_ - start, std::move(moved)};
}

void NotifyTrack::Cross(NotifyCursor& cursor, Time advance, bool loop,
                        const NotifyTarget& target) const {
  if (!notifies_.empty()) {
    Walk(*this, cursor, advance, target).Run(loop && length_ > 0 && advance != 0);
    return;
  }
  cursor.time = Advanced(cursor.time, advance, length_, loop);
  cursor.started = true;
}

void NotifyTrack::CloseWindows(NotifyCursor& cursor, const NotifyTarget& target,
                               double fraction) const {
  for (size_t i = 0; i < windows_.size() && cursor.open != 0; ++i) {
    if ((cursor.open >> i & 1) == 0) continue;
    const Notify& window = notifies_[windows_[i]];
    target.sink.CloseSpan(target.clock, &window, fraction);
    target.sink.Send(target.source, EventKind::kEnd, window.name, fraction);
  }
  cursor.open = 0;
}

}  // namespace posewire
