// Builds the node `orientation_warping`.
#include <algorithm>
#include <array>

#include "core/base/names.h"
#include "core/compiler/nodes/control_builder.h"
#include "core/compiler/nodes/legs.h"
#include "core/compiler/nodes/nodes.h"

namespace posewire {
namespace {

// As the first spine bone of a Biped does.
bool CarriesALeg(const Rig& rig, int bone) {
  return std::ranges::any_of(std::array{"left_upper_leg", "right_upper_leg"},
                             [&](const char* role) {
                               const std::optional<int> leg = rig.bone_names().FindRole(role);
                               return leg && IsAtOrBelow(rig.skeleton(), bone, *leg);
                             });
}

}  // namespace

void BuildNode(const v1::OrientationWarpingNode& message, NodeBuilder& builder,
               OrientationWarpingNode& node) {
  ControlBuilder control(message, builder, node);
  control.AddNumber("direction", message.direction(), std::nullopt);
  control.AddNumber("max_angle", message.max_angle(), 90);
  const std::optional<int> pelvis = builder.Bone("pelvis", message.pelvis());
  if (message.spine().empty()) builder.Fail("spine", "needs at least one bone");
  if (!pelvis) return;
  node.pelvis = *pelvis;

  int below = *pelvis;
  for (int i = 0; i < message.spine_size(); ++i) {
    const std::optional<int> bone = builder.Bone(ItemPath("spine", i), message.spine(i));
    if (!bone) continue;
    const Skeleton& skeleton = builder.rig().skeleton();
    if (!IsAtOrBelow(skeleton, below, skeleton.parents[*bone])) {
      builder.Fail(ItemPath("spine", i),
                   "must be a descendant of " + Quoted(builder.rig().bone_names()[below]));
    }
    below = *bone;
    if (!CarriesALeg(builder.rig(), *bone)) node.spine.push_back(*bone);
  }
  if (node.spine.empty() && below != *pelvis) builder.Fail("spine", "needs a bone above the legs");
  control.BindToTravel({.moved_bone = pelvis});
}

}  // namespace posewire
