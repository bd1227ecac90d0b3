#include "client/import/fbx/transform_stack.h"

namespace posewire {

FbxTransformStack::FbxTransformStack(const FbxObject& model, const FbxTake& take) {
  for (size_t part = 0; part < parts_.size(); ++part) {
    const bool usually_one = part == kScaling || part == kRotationActive;
    parts_[part] = take.Property(model, kProperties[part], usually_one ? kUnitScale : Vec3{});
  }
}

Transform FbxTransformStack::At(double time) const {
  const auto at = [&](Part part) { return parts_[part].At(time); };
  const EulerOrder order = EulerOrderOf(at(kOrder).x);
  const Vec3 angles = parts_[kRotation].At(time, order);
  // The order and the two fixed rotations are the node's "rotation space", which may be off.
  const bool in_space = at(kRotationActive).x != 0 && at(kForLimitOnly).x == 0;
  const Quat rotation = in_space ? FromEuler(at(kPreRotation)) * FromEuler(angles, order) *
                                       Inverse(FromEuler(at(kPostRotation)))
                                 : FromEuler(angles);
  const Vec3 scale = at(kScaling);
  const Vec3 scaled_origin = at(kScalingOffset) + at(kScalingPivot) * (kUnitScale - scale);
  const Vec3 pivot = at(kRotationPivot);
  return {at(kTranslation) + at(kRotationOffset) + pivot + Rotate(rotation, scaled_origin - pivot),
          rotation, scale};
}

void FbxTransformStack::AddTo(SplineMotion& motion) const {
  for (const FbxProperty& part : parts_) part.AddTo(motion);
}

}  // namespace posewire
