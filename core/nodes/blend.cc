// Mixes two poses.

#include "core/graph/update_context.h"
#include "core/nodes/nodes.h"

namespace posewire {
namespace {

class TwoWayBlend final : public Node {
 public:
  TwoWayBlend(const v1::BlendNode& message, NodeBuilder& builder)
      : weight_(builder.Number("weight", message.weight(), std::nullopt)) {
    builder.AddInput("a", "a", message.a(), PoseNeed::kAlike);
    builder.AddInput("b", "b", message.b(), PoseNeed::kAlike);
  }

  void Weigh(UpdateContext& context) const override {
    const double weight = context.Weight(weight_);
    context.SetChildWeight(0, 1 - weight);
    context.SetChildWeight(1, weight);
  }

  PoseId Emit(Emitter& emitter) const override {
    return emitter.Blend(emitter.Child(0), emitter.Child(1), emitter.ChildWeight(1));
  }

 private:
  Expression weight_;
};

}  // namespace

std::unique_ptr<Node> BuildNode(const v1::BlendNode& message, NodeBuilder& builder) {
  return std::make_unique<TwoWayBlend>(message, builder);
}

}  // namespace posewire
