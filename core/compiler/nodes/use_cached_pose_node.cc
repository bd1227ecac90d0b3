// Builds the node `use_cached_pose`.
#include "core/compiler/nodes/nodes.h"

namespace posewire {

void BuildNode(const v1::UseCachedPoseNode& message, NodeBuilder& builder,
               UseCachedPoseNode& /*node*/) {
  builder.AddSharedInput("name", message.name());
}

}  // namespace posewire
