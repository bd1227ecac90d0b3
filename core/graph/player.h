// A clock on a clip. Nodes only weigh their players and set their rates; the update runs them.
#pragma once

#include <vector>

#include "core/graph/state_layout.h"
#include "core/graph/sync_track.h"

namespace posewire {

inline constexpr double kFastestRate = 1e6;
inline constexpr int kNoGroup = -1;

struct Player {
  int node = 0;
  int clip = 0;
  bool loop = true;
  // Of its clip, kept here because every step reads them.
  bool has_notifies = false;
  bool travels = false;
  Time length = 0;

  Field<Time> time;
  Field<double> rate;  // As the node asks, until a sync group decides otherwise.
  Field<bool> started;

  // Only if the clip has windows.
  Field<uint64_t> open_windows;
  Field<uint64_t> spent_windows;

  // The rest only in a sync group.
  int group = kNoGroup;
  SyncTrack sync;
  Field<bool> in_step;        // It ran in the previous step.
  Field<bool> leads;          // It was the last to lead.
  Field<int64_t> sent_early;  // NotifyCursor::sent_early, negated while playing backward.
};

struct SyncGroup {
  std::vector<int> players;  // In file order.
  int period = 1;            // Markers before their names repeat.
};

}  // namespace posewire
