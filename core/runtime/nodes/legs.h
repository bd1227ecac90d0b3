// A pelvis and the legs below it, for the controls that move feet.
#pragma once

#include <array>
#include <vector>

#include "core/runtime/fields.h"
#include "core/runtime/nodes/ik_chain.h"

namespace posewire {

struct Legs {
  static constexpr size_t kMostLegs = 16;
  using Ankles = std::array<Vec3, kMostLegs>;  // In model space, by leg.

  // Whether the pose has them all. The other functions need that.
  bool AreIn(const PoseEditor& pose) const;
  Ankles AnklesIn(const PoseEditor& pose) const;
  // Lowers the pelvis by `least_drop`, or by more if a leg could not reach otherwise, but at most
  // by `length`. Then it takes the ankles to their targets. The feet keep their rotations.
  void Place(const Ankles& targets, double least_drop, PoseEditor& pose) const;
  BoundsInflation Inflation() const { return {.offset = most_local_drop}; }

  int pelvis = 0;
  std::vector<IkChain> chains;
  double length = 0;  // Of the shortest leg at rest, in metres.
  // In the units of the pelvis's parent. It keeps the character's bound finite under any scale.
  double most_local_drop = 0;

  POSEWIRE_FIELDS(pelvis, chains, length, most_local_drop)
};

}  // namespace posewire
