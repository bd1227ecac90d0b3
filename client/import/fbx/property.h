// The value of an FBX object's property over time, as a take's layers blend it.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "client/import/common/baking.h"
#include "client/import/fbx/euler.h"

namespace posewire {

inline constexpr std::string_view kFbxRotation = "Lcl Rotation";
inline constexpr std::string_view kFbxScaling = "Lcl Scaling";

// What one layer says of one property.
struct FbxChannel {
  enum class Blend { kReplace, kAdd, kMix };

  // For each axis without a curve, the value is that of `fixed`. A single number is an X.
  std::array<const Spline*, 3> curves{};
  Vec3 fixed;

  Blend blend = Blend::kReplace;
  // In percent.
  double weight = 100;
  const Spline* weight_curve = nullptr;
  // The values blend as whole rotations, or as factors, rather than number by number.
  bool as_rotation = false;
  bool as_factors = false;
};

struct FbxProperty {
  Vec3 At(double time, const EulerOrder& order = kXyzOrder) const;

  // Tells the motion what At() reads and costs.
  void AddTo(SplineMotion& motion) const;

  Vec3 rest;
  // From the lowest layer up.
  std::vector<FbxChannel> channels;
};

}  // namespace posewire
