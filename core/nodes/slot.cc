// Shows montages over a source.

#include "core/graph/montage_player.h"
#include "core/graph/update_context.h"
#include "core/nodes/nodes.h"

namespace posewire {
namespace {

class MontageSlot final : public Node {
 public:
  MontageSlot(const v1::SlotNode& message, NodeBuilder& builder) {
    builder.AddInput("source", "source", message.source(), PoseNeed::kWhole);
    builder.AddMontages(message.group());
  }

  void Weigh(UpdateContext& context) const override {
    const double cover = SlotCover(context.character(), context.node());
    context.SetChildWeight(0, 1 - cover);
    context.SetChildWeight(1, cover);
  }

  PoseId Emit(Emitter& emitter) const override {
    WeightedMix montages(emitter);
    ForEachShown(emitter, /*additive=*/false, [&](const PlayingMontage& playing, double weight) {
      montages.Add(emitter.MontagePose(playing), weight);
    });
    PoseId pose = emitter.Blend(emitter.Child(0), montages.pose(), ClampWeight(montages.weight()));
    ForEachShown(emitter, /*additive=*/true, [&](const PlayingMontage& playing, double weight) {
      pose = emitter.Layer(OpKind::kAdd, 0, pose, emitter.MontagePose(playing), weight);
    });
    return pose;
  }

 private:
  template <typename Visit>
  static void ForEachShown(const Emitter& emitter, bool additive, Visit visit) {
    const CompiledGraph& graph = *emitter.character().graph;
    for (const PlayingMontage& playing : emitter.character().montages) {
      const Montage& montage = graph.montages[playing.montage];
      const double weight = emitter.MontageWeight(playing);
      if (montage.slot == emitter.node() && graph.clips[montage.clip].additive == additive &&
          IsRelevant(weight)) {
        visit(playing, weight);
      }
    }
  }
};

}  // namespace

std::unique_ptr<Node> BuildNode(const v1::SlotNode& message, NodeBuilder& builder) {
  return std::make_unique<MontageSlot>(message, builder);
}

}  // namespace posewire
