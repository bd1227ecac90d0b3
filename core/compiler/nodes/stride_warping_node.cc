// Builds the node `stride_warping`.
#include "core/compiler/nodes/control_builder.h"
#include "core/compiler/nodes/legs.h"
#include "core/compiler/nodes/nodes.h"

namespace posewire {

void BuildNode(const v1::StrideWarpingNode& message, NodeBuilder& builder,
               StrideWarpingNode& node) {
  ControlBuilder control(message, builder, node);
  control.AddNumber("speed", message.speed(), std::nullopt, SkeletalControl::Meaning::kLength);
  control.AddNumber("max_scale", message.max_scale(), 2);
  std::vector<NamedBone> feet;
  for (const std::string& foot : message.feet())
    feet.push_back({ItemPath("feet", feet.size()), foot});
  const std::optional<Legs> legs = BuildLegs(message.pelvis(), feet, builder);
  if (!legs) return;
  node.legs = *legs;

  const Skeleton& skeleton = builder.rig().skeleton();
  for (const IkChain& leg : legs->chains) {
    const Vec3 contact = ContactOf(skeleton, leg.end_bone);
    node.feet.push_back(
        {contact, TransformPoint(ModelMatrix(skeleton, skeleton.rest, leg.end_bone), contact)});
  }
  control.BindToTravel(NeedsOf(*legs));
}

}  // namespace posewire
