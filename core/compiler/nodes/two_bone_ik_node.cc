// Builds the node `two_bone_ik`.
#include "core/base/names.h"
#include "core/compiler/nodes/control_builder.h"
#include "core/compiler/nodes/legs.h"
#include "core/compiler/nodes/nodes.h"

namespace posewire {
namespace {

// Returns the field that names the target's bone, if one does.
const char* FindTargetBone(const v1::TwoBoneIkNode& message, NodeBuilder& builder,
                           TwoBoneIkNode& node) {
  if (message.target_socket().empty()) {
    if (message.target_bone().empty()) return nullptr;
    node.target_bone = builder.Bone("target_bone", message.target_bone());
    return "target_bone";
  }
  if (!message.target_bone().empty()) {
    builder.Fail("target_socket", "cannot be given together with `target_bone`");
  }
  if (const Socket* socket = builder.FindSocket("target_socket", message.target_socket())) {
    node.target_bone = socket->bone;
    node.socket = socket->placement;
  }
  return "target_socket";
}

}  // namespace

void BuildNode(const v1::TwoBoneIkNode& message, NodeBuilder& builder, TwoBoneIkNode& node) {
  using Meaning = SkeletalControl::Meaning;
  ControlBuilder control(message, builder, node);
  control.CheckTargetSpace(message.space());
  const char* const carrier = FindTargetBone(message, builder, node);
  if (carrier != nullptr) {
    control.AddVector("target", builder.Vector("target", message.target(), Vec3{}), Meaning::kPlain,
                      v1::SPACE_LOCAL);
  } else {
    control.AddPoint("target", message.target(), message.space());
  }
  if (message.has_pole()) control.AddPoint("pole", message.pole(), message.space());
  if (message.match_rotation()) {
    control.AddVector("rotation", builder.Vector("rotation", message.rotation(), Vec3{}),
                      Meaning::kOrientation,
                      carrier != nullptr ? v1::SPACE_LOCAL : message.space());
    if (message.keep_end_rotation()) {
      builder.Fail("keep_end_rotation", "cannot be given together with `match_rotation`");
    }
  } else if (message.has_rotation()) {
    builder.Fail("rotation", "needs `match_rotation: true`");
  }

  const std::optional<IkChain> chain = BuildIkChain("end_bone", message.end_bone(), builder);
  if (!chain) return;
  node.chain = *chain;
  node.has_pole = message.has_pole();
  node.keep_end_rotation = message.keep_end_rotation();
  node.match_rotation = message.match_rotation();
  ControlNeeds needs{.bones = {chain->end_bone}};
  if (node.target_bone) {
    if (IsAtOrBelow(builder.rig().skeleton(), chain->upper_bone, *node.target_bone)) {
      builder.Fail(carrier, "moves with the limb of " + Quoted(message.end_bone()) +
                                ", so the limb could never reach it");
    }
    needs.bones.push_back(*node.target_bone);
  }
  control.Bind(chain->end_bone, std::move(needs));
}

}  // namespace posewire
