// Which of a source's bones turn which of a target's.
#pragma once

#include <span>
#include <vector>

#include "client/humanoid/stance.h"

namespace posewire {

// One side of a retargeting. Its armature must outlive whatever is given it.
struct Figure {
  const Armature& armature;
  Humanoid body;
  Stance stance;
};

// A target's bone turns away from its stance, in model space, as a source's bone does from its own.
struct Drive {
  int from = kNoBone;
  // With a share above 0, that much of the way to this bone's turn.
  int to = kNoBone;
  double share = 0;
  // Of that way, only the twist along the arm.
  bool twist = false;
};

// By the target's bones. Roles pair the limbs. Spines and necks of any length are laid along one
// another, and forearm twist bones follow the wrist. `namesakes` gives, for each of the target's
// bones, the source's of the same name or kNoBone; they pair what hangs on, such as a tail.
std::vector<Drive> PlanDrives(const Figure& source, const Figure& target,
                              std::span<const int> namesakes);

// `turns` has one for each of the source's bones.
Quat TurnOf(const Drive& drive, std::span<const Quat> turns);

}  // namespace posewire
