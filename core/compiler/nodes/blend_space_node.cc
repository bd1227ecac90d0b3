// Builds the node `blend_space`.
#include "core/base/messages.h"
#include "core/compiler/nodes/nodes.h"
#include "core/compiler/nodes/sample_points.h"

namespace posewire {

void BuildNode(const v1::BlendSpaceNode& message, NodeBuilder& builder, BlendSpaceNode& node) {
  node.x = builder.Number("x", message.x(), std::nullopt);
  node.y = builder.Number("y", message.y(), 0);
  node.rate = builder.Number("rate", message.rate(), 1);
  std::vector<Point2> points;
  for (const v1::BlendSpaceNode::Sample& sample : message.samples()) {
    const std::string path = ItemPath("samples", points.size());
    points.push_back({sample.x(), sample.y()});
    if (sample.y() != 0 && !message.has_y()) {
      builder.Fail(path + ".y", "needs the blend space to have a `y` value too");
    }
    node.rates.push_back(sample.has_rate() ? sample.rate() : 1);
    builder.Check(CheckPositive("rate", node.rates.back(), kFastestRate), path);
    if (const std::optional<int> clip = builder.Clip(path + ".clip", sample.clip())) {
      builder.AddPlayer(
          path + ".clip",
          {.clip = *clip, .sync_group = message.sync_group(), .synced_within_node = true});
    }
  }
  node.field = BuildBlendField(points, "x", "y", builder).value_or(BlendField());
}

}  // namespace posewire
