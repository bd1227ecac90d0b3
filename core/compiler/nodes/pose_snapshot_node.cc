// Builds the node `pose_snapshot`.
#include "core/compiler/nodes/nodes.h"

namespace posewire {

void BuildNode(const v1::PoseSnapshotNode& message, NodeBuilder& builder, PoseSnapshotNode& node) {
  node.name = message.name();
  node.slot = builder.Snapshot(message.name());
  if (message.name().empty()) builder.Fail("name", "is required");
}

}  // namespace posewire
