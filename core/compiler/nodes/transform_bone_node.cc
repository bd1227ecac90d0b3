// Builds the node `transform_bone`.
#include "core/compiler/nodes/control_builder.h"
#include "core/compiler/nodes/nodes.h"

namespace posewire {

void BuildNode(const v1::TransformBoneNode& message, NodeBuilder& builder,
               TransformBoneNode& node) {
  using Meaning = SkeletalControl::Meaning;
  ControlBuilder control(message, builder, node);
  const v1::Space space = message.space();
  control.AddVector("translation", builder.Vector("translation", message.translation(), Vec3{}),
                    Meaning::kDirection, space);
  control.AddVector("rotation", builder.Vector("rotation", message.rotation(), Vec3{}),
                    Meaning::kEulerDegrees, space);
  Expression scale = builder.Vector("scale", message.scale(), kUnitScale, /*number_allowed=*/true);
  const ScaleKind scale_kind =
      scale.is_constant() ? ScaleKindOf(scale.constant(), /*is_leaf=*/false) : ScaleKind::kGeneral;
  control.AddVector("scale", std::move(scale), Meaning::kPlain, space);
  const std::optional<int> bone = builder.Bone("bone", message.bone());
  if (!bone) return;

  const Skeleton& skeleton = builder.rig().skeleton();
  const Affine parent = ModelMatrix(skeleton, skeleton.rest, skeleton.parents[*bone]);
  const auto per_metre = [](const Vec3& axis) {
    return Length(axis) > 1e-9 ? 1 / Length(axis) : 0;
  };
  node.bone = *bone;
  node.local = space == v1::SPACE_LOCAL;
  node.scales = scale_kind != ScaleKind::kNone;
  node.units_per_metre = {per_metre(parent.x), per_metre(parent.y), per_metre(parent.z)};
  control.Bind(*bone, {.moved_bone = bone, .scale = scale_kind});
}

}  // namespace posewire
