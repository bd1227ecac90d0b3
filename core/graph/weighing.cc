#include "core/graph/weighing.h"

namespace posewire {
namespace {

// Silent players steer a sync group only when no other does.
constexpr double kSilentInfluence = 1e-20;

// Gives a node's weight to its children, by the shares that it has just set.
[[gnu::always_inline]] inline void PassWeightOn(const GraphNode& node, const NodeStep& step,
                                                double weight, const double* share,
                                                StepScratch& scratch) {
  const double unhidden_weight = step.unhidden_weight;
  for (const Child& child : node.children) {
    const double own_share = *share++;
    if (child.player != kNone) {
      const double part = weight * own_share;
      const bool audible = IsRelevant(part);
      if (!audible && (!node.tick_when_irrelevant || !IsRelevant(own_share))) continue;
      scratch.running_players.push_back(child.player);
      PlayerStep& player = scratch.players[child.player];
      player.running = true;
      player.leading = step.leading;
      player.sends_notifies = audible;
      player.weight = audible ? part : 0;
      player.influence = audible ? part : own_share * kSilentInfluence;
    } else if (child.node != kNone && IsRelevant(unhidden_weight)) {
      const double unhidden_share = node.is_slot ? 1 : own_share;
      if (IsRelevant(weight)) scratch.weights[child.node] += weight * own_share;
      NodeStep& below = scratch.nodes[child.node];
      below.unhidden_weight += unhidden_weight * unhidden_share;
      if (step.leading_child == kNone ? unhidden_share > 0
                                      : &node.children[step.leading_child] == &child) {
        below.leading |= step.leading;
      }
    }
  }
}

[[gnu::always_inline]] inline bool Weigh(int index, const GraphNode& node, NodeStep& step,
                                         UpdateContext& context, StepScratch& scratch) {
  double& weight = scratch.weights[index];
  weight = weight < 1 ? weight : 1;
  step.unhidden_weight = step.unhidden_weight < 1 ? step.unhidden_weight : 1;
  step.running = true;
  scratch.running_nodes.push_back(index);

  context.SetNode(index);
  if (node.switching != nullptr && !step.decided) {
    step.decided = true;
    node.switching->Decide(context);
    if (scratch.weigh_again) return false;
  }
  node.behaviour->Weigh(context);
  PassWeightOn(node, step, weight, context.character().values.data() + node.first_child_weight,
               scratch);
  return true;
}

bool TryToWeighAll(UpdateContext& context, StepScratch& scratch) {
  const CompiledGraph& graph = context.graph();
  scratch.weigh_again = false;
  scratch.weights[graph.output] = 1;
  scratch.nodes[graph.output].unhidden_weight = 1;
  scratch.nodes[graph.output].leading = true;
  for (const int index : graph.order) {
    const GraphNode& node = graph.nodes[index];
    NodeStep& step = scratch.nodes[index];
    if (!IsRelevant(step.unhidden_weight) && !node.tick_when_irrelevant) continue;
    if (!Weigh(index, node, step, context, scratch)) return false;
  }
  return true;
}

}  // namespace

void WeighNodes(UpdateContext& context, StepScratch& scratch) {
  for (scratch.weigh_passes = 0; !TryToWeighAll(context, scratch); ++scratch.weigh_passes) {
    for (const int index : context.graph().order) {
      scratch.weights[index] = 0;
      scratch.nodes[index] = {.decided = scratch.nodes[index].decided};
    }
    scratch.running_nodes.clear();
    scratch.StopPlayers();
  }
}

bool WeighNode(int index, UpdateContext& context, StepScratch& scratch) {
  return Weigh(index, context.graph().nodes[index], scratch.nodes[index], context, scratch);
}

}  // namespace posewire
