// Random skeletons and clips, for property tests.
#pragma once

#include "posewire/v1/rig.pb.h"
#include "tests/support/random.h"

namespace posewire::test {

// The pose kernels may take another path for each.
enum class Scaling { kNone, kEven, kUnevenAndMirrored };

inline constexpr int kRandomClipCount = 5;
inline constexpr int kFewestRandomBones = 5;

// The bones b0, b1, ..., of which the first five form a chain; and the clips c0 to c4, from 0.5 to
// 1.5 s long, with constant, linear and cubic tracks whose keys fall on thirtieths of a second.
v1::Rig RandomRig(Random& random, int bone_count, Scaling scaling);

// One of any scaling, with a count of bones on either side of the kernels' block size.
v1::Rig RandomRig(Random& random);

inline constexpr int kFirstTravellingClip = 3;

// From kFirstTravellingClip on, makes b0 travel and turn steadily, or do only one of these. Also
// delays every key of some clips, so that their loops start after 0, and often puts the other roots
// under b0.
void AddLocomotion(Random& random, v1::Rig& rig);

}  // namespace posewire::test
