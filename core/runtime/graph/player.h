// A clock on a clip. Nodes only weigh their players and set their rates; the update runs them.
#pragma once

#include <algorithm>
#include <vector>

#include "core/runtime/fields.h"
#include "core/runtime/graph/character.h"
#include "core/runtime/graph/sync_track.h"

namespace posewire {

inline constexpr double kFastestRate = 1e6;
inline constexpr int kNoGroup = -1;

struct ClipPlayer {
  // The update counts from `origin`, and the state holds the clip's own time.
  Time Position(const Character& character) const {
    return std::max<Time>(character.Get(time) - origin, 0);
  }

  int node = 0;
  int clip = 0;
  bool loop = true;
  // Of its clip, kept here because every step reads them.
  bool has_notifies = false;
  bool travels = false;
  Time origin = 0;  // Where a loop starts; otherwise 0.
  Time length = 0;  // From there.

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

  POSEWIRE_FIELDS(node, clip, loop, has_notifies, travels, origin, length, time, rate, started,
                  only_stood, open_windows, spent_windows, group, sync, stride, in_step, leads,
                  sent_early)
};

struct SyncGroup {
  std::vector<int> players;  // In file order.
  int period = 1;            // Markers before their names repeat.

  POSEWIRE_FIELDS(players, period)
};

}  // namespace posewire
