// The path of the root bone under a take.
#pragma once

#include <vector>

#include "client/mocap/cycle.h"

namespace posewire {

// At one frame.
struct RootKey {
  // What the body is taken to stand on, where the take was recorded.
  GroundPose recorded;
  // Where that is in the finished clip, which starts at the origin and faces +Z.
  GroundPose played;
};

// For every frame: the smoothed path of the pelvis.
std::vector<RootKey> FollowingRoot(const Take& take);

// For the cycle's frames: a straight line at one speed, or no motion at all. Travel that is nearly
// ahead, back or sideways becomes exactly that.
std::vector<RootKey> LoopingRoot(const Take& take, const Cycle& cycle);

}  // namespace posewire
