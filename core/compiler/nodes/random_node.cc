// Builds the node `random`.
#include "core/base/messages.h"
#include "core/compiler/nodes/fade_stack.h"
#include "core/compiler/nodes/nodes.h"

namespace posewire {

void BuildNode(const v1::RandomNode& message, NodeBuilder& builder, RandomNode& node) {
  if (message.choices().empty()) builder.Fail("choices", "needs at least one clip");
  std::vector<std::string> names;
  double total = 0;
  for (const v1::RandomNode::Choice& choice : message.choices()) {
    const std::string path = ItemPath("choices", names.size());
    names.push_back(choice.clip());
    const double weight = choice.has_weight() ? choice.weight() : 1;
    builder.Check(CheckPositive("weight", weight, kLargestCoordinate), path);
    node.thresholds.push_back(total += weight);
    if (const std::optional<int> clip = builder.Clip(path + ".clip", choice.clip())) {
      builder.AddPlayer(path + ".clip", {.clip = *clip});
    }
  }
  node.salt = HashText(builder.graph().nodes.back().id);
  node.duration = builder.Duration("duration", message.duration());
  node.easing = ToEasing(message.easing());
  node.fades = BuildFadeStack(names, builder);
  node.chosen = builder.AddField<bool>("chosen", {.restarts = true});
  node.draws = builder.AddField<uint32_t>("draws", {.most = UINT32_MAX});
}

}  // namespace posewire
