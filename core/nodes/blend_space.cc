// Mixes looping clips that are placed on a line or a plane.

#include "core/base/messages.h"
#include "core/graph/update_context.h"
#include "core/nodes/nodes.h"
#include "core/nodes/sample_points.h"

namespace posewire {
namespace {

class BlendSpace final : public Node {
 public:
  BlendSpace(const v1::BlendSpaceNode& message, NodeBuilder& builder)
      : x_(builder.Number("x", message.x(), std::nullopt)),
        y_(builder.Number("y", message.y(), 0)),
        rate_(builder.Number("rate", message.rate(), 1)) {
    std::vector<Point2> points;
    for (const v1::BlendSpaceNode::Sample& sample : message.samples()) {
      const std::string path = ItemPath("samples", points.size());
      points.push_back({sample.x(), sample.y()});
      if (sample.y() != 0 && !message.has_y()) {
        builder.Fail(path + ".y", "needs the blend space to have a `y` value too");
      }
      rates_.push_back(sample.has_rate() ? sample.rate() : 1);
      builder.Check(CheckPositive("rate", rates_.back(), kFastestRate), path);
      if (const std::optional<int> clip = builder.Clip(path + ".clip", sample.clip())) {
        builder.AddPlayer(
            path + ".clip",
            {.clip = *clip, .sync_group = message.sync_group(), .synced_within_node = true});
      }
    }
    field_ = BuildBlendField(points, "x", "y", builder);
  }

  void Weigh(UpdateContext& context) const override {
    const double rate = context.Number(rate_);
    context.ClearChildWeights();
    for (const auto& [sample, weight] :
         WeightsNear(*field_, context.Number(x_), context.Number(y_))) {
      if (weight == 0) continue;
      context.SetChildWeight(sample, weight);
      context.SetRate(sample, rate * rates_[sample]);
    }
  }

  PoseId Emit(Emitter& emitter) const override {
    WeightedMix mix(emitter);
    for (int i = 0, end = static_cast<int>(rates_.size()); i < end; ++i) {
      if (emitter.ChildWeight(i) > 0) mix.Add(emitter.Child(i), emitter.ChildWeight(i));
    }
    return mix.pose();
  }

 private:
  Expression x_;
  Expression y_;
  Expression rate_;
  std::vector<double> rates_;  // By sample.
  std::optional<BlendField> field_;
};

}  // namespace

std::unique_ptr<Node> BuildNode(const v1::BlendSpaceNode& message, NodeBuilder& builder) {
  return std::make_unique<BlendSpace>(message, builder);
}

}  // namespace posewire
