// What it takes to rule out the hitboxes of a posed character that a query cannot touch.
#pragma once

#include <array>

#include "core/runtime/clip/bone_layout.h"
#include "core/runtime/fields.h"

namespace posewire {

// Capsules that hold a block of hitboxes, each in its bone's space, with room for rounding.
struct HitboxBounds {
  std::array<BlockFloats, 3> centre{};
  std::array<BlockFloats, 3> half_axis{};
  BlockFloats radius{};
  // Of a ball about the bone itself, which holds the hitbox however that bone is sheared.
  BlockFloats sheared_radius{};

  POSEWIRE_FIELDS(centre, half_axis, radius, sheared_radius)
};

// The hitboxes' bones at two ticks. Each starts with its position, rotation and scale.
struct HitboxBones {
  const float* first = nullptr;
  const float* next = nullptr;
  size_t stride = 0;  // In floats.
  size_t count = 0;
  float fraction = 0;
  bool sheared = false;
};

// The points within `radius` of a stretch of a line. It is measured from the line's nearest point
// to the bones' origin, so single precision serves wherever the query starts.
struct HitPath {
  std::array<float, 3> point;
  std::array<float, 3> direction;  // Of unit length, or zero.
  float from;
  float to;
  float radius;
};

}  // namespace posewire
