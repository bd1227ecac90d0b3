// Shows montages over a source.
#pragma once

#include "core/runtime/fields.h"
#include "core/runtime/graph/montage_player.h"
#include "core/runtime/graph/update_context.h"

namespace posewire {

struct SlotNode final : Node {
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
    const CompiledGraph& graph = *emitter.character().graph;
    const int inertia = graph.nodes[emitter.node()].inertia;
    return inertia == kNone ? pose : graph.inertias[inertia].Emit(emitter, pose);
  }

  POSEWIRE_FIELDS()

 private:
  template <typename Visit>
  static void ForEachShown(const Emitter& emitter, bool additive, Visit visit) {
    const CompiledGraph& graph = *emitter.character().graph;
    for (const PlayingMontage& playing : emitter.character().montages) {
      const Montage& montage = graph.montages[playing.montage];
      const double weight = emitter.MontageWeight(playing);
      if (montage.slot == emitter.node() && montage.additive == additive && IsRelevant(weight)) {
        visit(playing, weight);
      }
    }
  }
};

}  // namespace posewire
