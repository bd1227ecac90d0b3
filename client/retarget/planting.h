// Keeps a planted foot planted on a body of other proportions.
#pragma once

#include <span>
#include <vector>

#include "client/humanoid/humanoid.h"

namespace posewire {

// One ankle at one frame.
struct AnkleFrame {
  // The source's, scaled to the target's legs.
  Vec3 source;
  // The same, moved by as much as the target's hip is from the source's.
  Vec3 copied;
  // 1 while the source's is at the floor, and 0 once it is well above.
  double low = 0;
};

// Where the target's ankle should be at each frame. It keeps near to `copied`, but its offset from
// `source` changes only as far as that moves. A clip that `loops` still does.
std::vector<Vec3> AnkleGoals(std::span<const AnkleFrame> frames, double leg_length, bool loops);

// How far the hip must come down for the leg to reach `goal`; 0 or less if it does already.
double DropToReach(const Armature& armature, const LocalTransforms& pose, const LimbBones& leg,
                   const Vec3& goal);

// Bends the leg to put its ankle at `goal`, or as near as it reaches. The foot keeps its rotation.
// The knee never bends backwards about `hinge`, which points to its left.
void ReachFor(const Armature& armature, const LimbBones& leg, const Vec3& goal, const Vec3& hinge,
              LocalTransforms& pose);

}  // namespace posewire
