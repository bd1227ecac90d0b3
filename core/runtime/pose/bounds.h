// How far a recipe can reach, found without posing it.
#pragma once

#include "core/runtime/fields.h"
#include "core/runtime/pose/pose_assets.h"

namespace posewire {

// What a bound on a pose is multiplied by, to cover rounding.
inline constexpr double kReachMargin = 1.01;

// An upper bound on how far the recipe's pose goes beyond `assets.extents`.
BoundsInflation InflationOf(const PoseAssets& assets, const Recipe& recipe);

// Bounds the distance from a character's origin to some spheres on its bones, whichever way those
// bones turn.
class Reach {
 public:
  // A sphere of `radius` about the bone in `slot`, in that bone's units.
  void Include(const PoseAssets& assets, int slot, double radius);

  // In model space; it may be infinite.
  double Radius(const BoundsInflation& inflation) const;

  POSEWIRE_FIELDS(bones_, spheres_, scale_)

 private:
  double bones_ = 0;    // To the farthest bone.
  double spheres_ = 0;  // From a bone to the edge of its sphere.
  double scale_ = 1;    // The most that a local offset is magnified.
};

}  // namespace posewire
