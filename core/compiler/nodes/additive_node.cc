// Builds the node `additive`.
#include "core/compiler/nodes/nodes.h"

namespace posewire {

void BuildNode(const v1::AdditiveNode& message, NodeBuilder& builder, AdditiveNode& node) {
  node.weight = builder.Number("weight", message.weight(), 1);
  builder.AddInput("source", "source", message.source(), PoseNeed::kWhole);
  builder.AddInput("layer", "layer", message.layer(), PoseNeed::kAdditive);
}

}  // namespace posewire
