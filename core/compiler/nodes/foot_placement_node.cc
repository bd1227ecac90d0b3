// Builds the node `foot_placement`.
#include "core/compiler/nodes/control_builder.h"
#include "core/compiler/nodes/legs.h"
#include "core/compiler/nodes/nodes.h"
#include "core/runtime/base/ranges.h"

namespace posewire {
namespace {

FootLock BuildLock(const std::string& path, const v1::Value& when, const Legs& legs, int leg,
                   NodeBuilder& builder) {
  constexpr FieldSpec kCoordinate{.least = -kLargestCoordinate, .most = kLargestCoordinate};
  const int ankle = legs.chains[leg].end_bone;
  return {.leg = leg,
          .ankle = ankle,
          .contact = ContactOf(builder.rig().skeleton(), ankle),
          .most_slip = legs.length / 2,
          .when = builder.Number(path, when, std::nullopt),
          .hold = builder.AddLatch(path),
          .anchor = builder.AddField<Vec3>(path + ".anchor", kCoordinate),
          .release = builder.AddField<Vec3>(path + ".release", kCoordinate)};
}

}  // namespace

void BuildNode(const v1::FootPlacementNode& message, NodeBuilder& builder,
               FootPlacementNode& node) {
  using Meaning = SkeletalControl::Meaning;
  ControlBuilder control(message, builder, node);
  control.CheckTargetSpace(message.space());
  std::vector<NamedBone> feet;
  for (const v1::FootPlacementNode::Foot& foot : message.feet()) {
    feet.push_back({ItemPath("feet", feet.size()) + ".bone", foot.bone()});
  }
  const std::optional<Legs> legs = BuildLegs(message.pelvis(), feet, builder);
  if (!legs) return;
  node.legs = *legs;

  // The default grows with the character, as its legs do.
  control.AddNumber("max_offset", message.max_offset(), legs->length * 2 / 3,
                    message.has_max_offset() ? Meaning::kLength : Meaning::kPlain);
  control.AddNumber("max_angle", message.max_angle(), 45);
  const Skeleton& skeleton = builder.rig().skeleton();
  for (int i = 0; i < message.feet_size(); ++i) {
    const std::string path = ItemPath("feet", i);
    const v1::FootPlacementNode::Foot& foot = message.feet(i);
    control.AddNumber(path + ".height", foot.height(), 0, Meaning::kHeight,
                      foot.has_height() ? message.space() : v1::SPACE_MODEL);
    control.AddVector(path + ".normal",
                      builder.Vector(path + ".normal", foot.normal(), Vec3{0, 1, 0}),
                      Meaning::kDirection, message.space());
    const double height = ModelMatrix(skeleton, skeleton.rest, legs->chains[i].end_bone).position.y;
    node.ankle_heights.push_back(std::clamp(height, 0.0, legs->length));
    if (foot.has_lock())
      node.locks.push_back(BuildLock(path + ".lock", foot.lock(), *legs, i, builder));
  }
  ControlNeeds needs = NeedsOf(*legs);
  needs.placement = !node.locks.empty();
  needs.arguments = node.locks.size() * FootLock::kArguments;
  control.Bind(legs->pelvis, needs);
}

}  // namespace posewire
