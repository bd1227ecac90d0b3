// Builds the node `slot`.
#include "core/compiler/nodes/nodes.h"

namespace posewire {

void BuildNode(const v1::SlotNode& message, NodeBuilder& builder, SlotNode& /*node*/) {
  builder.AddInput("source", "source", message.source(), PoseNeed::kWhole);
  builder.AddMontages(message.group());
}

}  // namespace posewire
