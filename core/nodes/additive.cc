// Adds an additive layer to a pose.

#include "core/graph/update_context.h"
#include "core/nodes/nodes.h"

namespace posewire {
namespace {

class AdditiveLayer final : public Node {
 public:
  AdditiveLayer(const v1::AdditiveNode& message, NodeBuilder& builder)
      : weight_(builder.Number("weight", message.weight(), 1)) {
    builder.AddInput("source", "source", message.source(), PoseNeed::kWhole);
    builder.AddInput("layer", "layer", message.layer(), PoseNeed::kAdditive);
  }

  void Weigh(UpdateContext& context) const override {
    context.SetChildWeight(0, 1);
    context.SetChildWeight(1, context.Weight(weight_));
  }

  PoseId Emit(Emitter& emitter) const override {
    return emitter.Layer(OpKind::kAdd, 0, emitter.Child(0), emitter.Child(1),
                         emitter.ChildWeight(1));
  }

 private:
  Expression weight_;
};

}  // namespace

std::unique_ptr<Node> BuildNode(const v1::AdditiveNode& message, NodeBuilder& builder) {
  return std::make_unique<AdditiveLayer>(message, builder);
}

}  // namespace posewire
