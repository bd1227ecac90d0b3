// Builds the node `blend`.
#include "core/compiler/nodes/nodes.h"

namespace posewire {

void BuildNode(const v1::BlendNode& message, NodeBuilder& builder, BlendNode& node) {
  node.weight = builder.Number("weight", message.weight(), std::nullopt);
  builder.AddInput("a", "a", message.a(), PoseNeed::kAlike);
  builder.AddInput("b", "b", message.b(), PoseNeed::kAlike);
}

}  // namespace posewire
