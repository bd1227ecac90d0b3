// The properties that together place an FBX node in its parent.
#pragma once

#include <array>
#include <string_view>

#include "client/import/fbx/property.h"
#include "client/import/fbx/takes.h"

namespace posewire {

class FbxTransformStack {
 public:
  static constexpr std::array<std::string_view, 12> kProperties = {
      "Lcl Translation", "RotationOffset", "RotationPivot",  "PreRotation",
      kFbxRotation,      "PostRotation",   "ScalingOffset",  "ScalingPivot",
      kFbxScaling,       "RotationOrder",  "RotationActive", "RotationSpaceForLimitOnly"};

  FbxTransformStack(const FbxObject& model, const FbxTake& take);

  // Every rotation stands before the one scale, so the product has no shear.
  Transform At(double time) const;

  // Tells the motion what At() reads and costs.
  void AddTo(SplineMotion& motion) const;

  const FbxProperty& scaling() const { return parts_[kScaling]; }

 private:
  // Indices of kProperties.
  enum Part {
    kTranslation,
    kRotationOffset,
    kRotationPivot,
    kPreRotation,
    kRotation,
    kPostRotation,
    kScalingOffset,
    kScalingPivot,
    kScaling,
    kOrder,
    kRotationActive,
    kForLimitOnly,
  };

  std::array<FbxProperty, kProperties.size()> parts_;
};

}  // namespace posewire
