// Builds the node `save_cached_pose`.
#include "core/compiler/nodes/nodes.h"

namespace posewire {

void BuildNode(const v1::SaveCachedPoseNode& message, NodeBuilder& builder,
               SaveCachedPoseNode& /*node*/) {
  builder.SharePose("name", message.name());
  builder.AddInput("input", "input", message.input(), PoseNeed::kAlike);
}

}  // namespace posewire
