// The kinds of node. Each has a message in node.proto, a file in this folder, and a line below.
#pragma once

#include <memory>

#include "core/graph/node_builder.h"

namespace posewire {

// Calls X(field) with the name of each kind's field in v1::Node.
#define POSEWIRE_NODE_KINDS(X) \
  X(additive)                  \
  X(aim_offset)                \
  X(blend)                     \
  X(blend_space)               \
  X(clip)                      \
  X(gradual_scale_joints)      \
  X(look_at)                   \
  X(multi_blend_per_bone)      \
  X(pose_snapshot)             \
  X(save_cached_pose)          \
  X(select)                    \
  X(slot)                      \
  X(state_machine)             \
  X(transform_bone)            \
  X(two_bone_ik)               \
  X(use_cached_pose)

// Each kind's file defines the overload for its message.
#define POSEWIRE_DECLARE_NODE(field) \
  std::unique_ptr<Node> BuildNode(decltype(v1::Node().field()) message, NodeBuilder& builder);
POSEWIRE_NODE_KINDS(POSEWIRE_DECLARE_NODE)
#undef POSEWIRE_DECLARE_NODE

// Builds whichever kind the message holds; null if it holds none.
std::unique_ptr<Node> BuildAnyNode(const v1::Node& message, NodeBuilder& builder);

}  // namespace posewire
