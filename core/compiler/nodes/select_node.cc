// Builds the node `select`.
#include "core/compiler/nodes/fade_stack.h"
#include "core/compiler/nodes/nodes.h"

namespace posewire {

void BuildNode(const v1::SelectNode& message, NodeBuilder& builder, SelectNode& node) {
  node.by = builder.Number("by", message.by(), std::nullopt);
  node.last_input = message.inputs_size() - 1;
  node.duration = builder.Duration("duration", message.duration());
  node.easing = ToEasing(message.easing());
  node.restart = message.restart();
  node.fades =
      BuildFadeStack(std::vector(message.inputs().begin(), message.inputs().end()), builder);
  if (message.inputs().empty()) builder.Fail("inputs", "needs at least one node");
  for (int i = 0; i < message.inputs_size(); ++i) {
    builder.AddInput(ItemPath("inputs", i), std::to_string(i), message.inputs(i), PoseNeed::kAlike);
  }
  node.shown = builder.AddField<bool>("shown", {.restarts = true});
}

}  // namespace posewire
