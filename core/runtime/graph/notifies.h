// A clip's notifies and windows, and the events that playing through them sends.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <vector>

#include "core/runtime/fields.h"
#include "core/runtime/graph/events.h"
#include "core/runtime/math/time.h"

namespace posewire {

// A set of windows or notifies is the bits of one field.
inline constexpr int kMaxNotifyBits = 50;

struct Notify {
  bool is_window() const { return end > time; }

  std::string name;
  Time time = 0;
  Time end = 0;
  double min_weight = 0;
  int window_name = 0;  // Among the graph's window names.

  POSEWIRE_FIELDS(name, time, end, min_weight, window_name)
};

// Where one playback of a clip stands.
struct NotifyCursor {
  Time time = 0;
  bool started = false;     // Its first step has included its starting time.
  uint64_t open = 0;        // Windows that have begun and not ended.
  uint64_t spent = 0;       // Windows that have had their chance to begin in this pass.
  uint64_t sent_early = 0;  // Notifies whose next crossing has been reported already.
  bool only_stood = false;  // It has started, but every step so far was empty.
};

// Who is told of crossings.
struct NotifyTarget {
  EventSink& sink;
  EventSource source;
  int64_t clock = 0;  // Tells apart a character's players and montages, since a node has several.
  bool hears = true;  // Otherwise only ends are sent.
  bool opens_windows = true;  // Otherwise open ones end at once.
  // The part of the step that the crossing covers.
  double from = 0;
  double to = 1;
};

// Where a clock in a clip of that length stands after `advance`. One that stands still on the end
// of a loop stays there.
inline Time Advanced(Time time, Time advance, Time length, bool loop) {
  const Time moved = time + advance;
  if (static_cast<uint64_t>(moved) < static_cast<uint64_t>(length)) [[likely]]
    return moved;
  return loop && length > 0 && advance != 0 ? Wrapped(moved, length)
                                            : std::clamp<Time>(moved, 0, length);
}

class NotifyTrack {
 public:
  NotifyTrack() = default;
  // All times lie in [0, length], and at most kMaxNotifyBits notifies are windows.
  NotifyTrack(Time length, std::vector<Notify> notifies);

  // The same notifies, counted from `start`. What lies before that is moved onto it.
  NotifyTrack From(Time start) const;

  // Moves the cursor by `advance`, in either direction, and sends what it crosses.
  void Cross(NotifyCursor& cursor, Time advance, bool loop, const NotifyTarget& target) const;

  // Ends the cursor's open windows.
  void CloseWindows(NotifyCursor& cursor, const NotifyTarget& target, double fraction) const;

  // Whether one of a cursor's `open` windows has that `window_name`.
  bool AnyNamed(uint64_t open, int name) const {
    for (size_t i = 0; i < windows_.size() && open >> i != 0; ++i) {
      if ((open >> i & 1) != 0 && notifies_[windows_[i]].window_name == name) return true;
    }
    return false;
  }

  std::span<const Notify> notifies() const { return notifies_; }
  int window_count() const { return static_cast<int>(windows_.size()); }

  // Changes with anything that would change what a cursor's bits mean.
  uint64_t signature() const { return signature_; }

  POSEWIRE_FIELDS(length_, notifies_, windows_, edges_, signature_)

 private:
  class Walk;

  enum class EdgeKind : uint8_t { kLeave, kMoment, kEnter };

  // Playing backward is playing forward through mirrored times.
  struct Edge {
    Time time = 0;
    EdgeKind kind = EdgeKind::kMoment;
    int notify = 0;
    uint64_t bit = 0;  // The window's, or else the notify's.

    POSEWIRE_FIELDS(time, kind, notify, bit)
  };

  Time length_ = 0;
  std::vector<Notify> notifies_;
  std::vector<int> windows_;                // By bit: the notify.
  std::array<std::vector<Edge>, 2> edges_;  // Forward, then backward; each in the order crossed.
  uint64_t signature_ = 0;
};

}  // namespace posewire
