#include "client/hitboxes/rest_skeleton.h"

#include "core/base/messages.h"

namespace posewire {

RestSkeleton AtRest(const v1::Rig& rig) {
  RestSkeleton bones;
  for (const v1::Bone& source : rig.bones()) {
    RestBone bone{
        .name = source.name(),
        .to_model = ToAffine({ToVec3(source.position()), Normalized(ToQuat(source.rotation())),
                              source.has_scale() ? ToVec3(source.scale()) : kUnitScale})};
    if (source.has_parent()) {
      bone.parent = source.parent();
      bone.to_model = bones[source.parent()].to_model * bone.to_model;
      bones[source.parent()].children.push_back(bones.size());
    }
    bones.push_back(std::move(bone));
  }
  return bones;
}

}  // namespace posewire
