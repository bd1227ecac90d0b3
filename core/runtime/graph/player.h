// A clock on a clip. Nodes only weigh their players and set their rates; the update runs them.
#pragma once

#include <algorithm>
#include <vector>

#include "core/runtime/fields.h"
#include "core/runtime/graph/character.h"
#include "core/runtime/graph/clip_set.h"
#include "core/runtime/graph/sync_track.h"

namespace posewire {

inline constexpr double kFastestRate = 1e6;
inline constexpr int kNoGroup = -1;

struct ClipPlayer {
  // The update counts from `origin`, and the state holds the clip's own time.
  Time Position(const Character& character) const {
    return std::max<Time>(character.Get(time) - origin, 0);
  }

  // Of a time in the clip. One outside wraps or holds, and one before a loop's first key is on it.
  Time PositionAt(Time clip_time) const {
    if (!loop || length == 0) return std::clamp<Time>(clip_time, 0, length);
    return Wrapped(clip_time >= 0 ? std::max<Time>(clip_time - origin, 0) : clip_time, length);
  }

  int node = 0;
  int clip = 0;
  bool loop = true;
  // Of its clip, kept here because every step reads them.
  bool has_notifies = false;
  bool travels = false;
  bool runs_freely = true;  // Otherwise a sync group or a ClockDriver moves it.
  Time origin = 0;          // Where a loop starts; otherwise 0.
  Time length = 0;          // From there.

  Field<Time> time;
  Field<double> rate;  // As the node asks, until a sync group decides otherwise.
  Field<bool> started;

  // Only for a loop with notifies; as in NotifyCursor.
  Field<bool> only_stood;
  // Only if the clip has windows.
  Field<uint64_t> open_windows;
  Field<uint64_t> spent_windows;

  // The rest only in a sync group.
  int group = kNoGroup;
  SyncTrack sync;
  double stride = 1;          // What its weight is multiplied by, in the group's pace.
  Field<bool> in_step;        // It ran in the previous step.
  Field<bool> leads;          // It was the last to lead.
  Field<int64_t> sent_early;  // NotifyCursor::sent_early, negated while playing backward.

  // The players of the clips that sets put in its place.
  std::vector<ClipVariant> variants;

  POSEWIRE_FIELDS(node, clip, loop, has_notifies, travels, runs_freely, origin, length, time, rate,
                  started, only_stood, open_windows, spent_windows, group, sync, stride, in_step,
                  leads, sent_early, variants)
};

struct SyncGroup {
  std::vector<int> players;  // In file order.
  int period = 1;            // Markers before their names repeat.

  POSEWIRE_FIELDS(players, period)
};

}  // namespace posewire
