// How a humanoid stands in one agreed pose, through which motion passes from any body to any other.
#pragma once

#include <span>
#include <vector>

#include "client/humanoid/humanoid.h"

namespace posewire {

// The pose is a T-pose with Y up, facing +Z: straight limbs and fingers, palms down, soles flat.
struct Stance {
  // Each bone's model-space rotation in it.
  std::vector<Quat> rotations;
  // Turns the pose to stand and face as the skeleton's own clips do.
  Quat facing;
  // The rest pose is a symmetric, standing one, and the stance was made from it. Otherwise it was
  // made from the upright moments of the clips, if there are any.
  bool from_rest = false;
  // Metres: the hip to the knee to the ankle.
  double leg_length = 1;
  // In the agreed pose's axes: the point at the height of planted ankles that is under the pelvis.
  Vec3 footing;
};

// `captured` says that no mesh was bound in the rest pose, as in a BVH file. The floor, the way up
// and the slope of the feet are then taken from the clips.
Stance FindStance(const Armature& armature, const Humanoid& body, std::span<const v1::Clip> clips,
                  bool captured);

}  // namespace posewire
