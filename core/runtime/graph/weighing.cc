#include "core/runtime/graph/weighing.h"

namespace posewire {
namespace {

// Silent players steer a sync group only when no other does, whatever their strides.
constexpr double kSilentInfluence = 1e-40;

// It keeps the scratch's arrays at hand, which the compiler would fetch again after every call to a
// node.
class Weigher {
 public:
  Weigher(UpdateContext& context, StepScratch& scratch)
      : context_(context),
        scratch_(scratch),
        nodes_(context.graph().nodes.data()),
        weights_(scratch.weights.data()),
        steps_(scratch.nodes.data()),
        players_(scratch.players.data()) {}

  [[gnu::always_inline]] bool TryAll() {
    const CompiledGraph& graph = context_.graph();
    scratch_.weigh_again = false;
    weights_[graph.output] = 1;
    steps_[graph.output].unhidden_weight = 1;
    steps_[graph.output].leading = true;
    for (const int index : graph.order) {
      if (!IsRelevant(steps_[index].unhidden_weight) && !nodes_[index].tick_when_irrelevant) {
        continue;
      }
      if (!Weigh(index)) return false;
    }
    return true;
  }

  [[gnu::always_inline]] bool Weigh(int index) {
    const GraphNode& node = nodes_[index];
    NodeStep& step = steps_[index];
    // Only the sum from several consumers can exceed 1.
    if (step.unhidden_weight > 1) [[unlikely]] {
      step.unhidden_weight = 1;
      weights_[index] = std::min(weights_[index], 1.0);
    }
    scratch_.running_nodes.push_back(index);
    context_.SetNode(index, node);
    if (node.switching != nullptr && !step.decided) {
      step.decided = true;
      node.switching->Decide(context_);
      if (scratch_.weigh_again) return false;
    }
    node.behaviour->Weigh(context_);
    if (node.has_players) {
      RunPlayers(node, step.leading, weights_[index]);
    } else if (IsRelevant(step.unhidden_weight)) {
      PassWeightOn(node, step, IsRelevant(weights_[index]) ? weights_[index] : 0);
    }
    return true;
  }

 private:
  [[gnu::always_inline]] void RunPlayers(const GraphNode& node, bool leading, double weight) {
    const double* shares = context_.child_weights();
    for (const Child& child : node.children) {
      const double share = *shares++;
      if (child.has_variants) [[unlikely]] {
        RunVariants(node, child, leading, weight, share);
      } else {
        RunPlayer(node, child.player, leading, weight * share, share);
      }
    }
  }

  // `part` is the player's weight in the pose, and `share` in its node.
  [[gnu::always_inline]] void RunPlayer(const GraphNode& node, int index, bool leading, double part,
                                        double share) {
    const bool audible = IsRelevant(part);
    if (!audible && (!node.tick_when_irrelevant || !IsRelevant(share))) return;
    scratch_.running_players.push_back(index);
    PlayerStep& player = players_[index];
    player.running = true;
    player.sends_notifies = audible;
    player.leading = leading;
    player.weight = audible ? part : 0;
    player.influence = audible ? part : share * kSilentInfluence;
  }

  [[gnu::noinline]] void RunVariants(const GraphNode& node, const Child& child, bool leading,
                                     double weight, double share) {
    Character& character = context_.character();
    const std::vector<ClipPlayer>& players = context_.graph().players;
    const std::vector<ClipVariant>& variants = players[child.player].variants;
    std::pair<double, int> heaviest{0, kNone};
    ForEachVariant(character, variants, child.player,
                   [&](int index, double own) { heaviest = std::max(heaviest, {own, index}); });
    ForEachVariant(character, variants, child.player, [&](int index, double own) {
      if (own == 0) return;
      character.Set(players[index].rate, character.Get(child.rate));
      RunPlayer(node, index, leading, weight * share * own, share * own);
      // Only one of them is heard. A sync group sees to that for its own.
      if (index != heaviest.second && players[index].group == kNoGroup)
        players_[index].sends_notifies = false;
    });
  }

  [[gnu::always_inline]] void PassWeightOn(const GraphNode& node, const NodeStep step,
                                           double weight) {
    const double* shares = context_.child_weights();
    const bool all_lead = step.leading && step.leading_child == kNone;
    for (const Child& child : node.children) {
      const double share = *shares++;
      if (child.node == kNone) continue;
      weights_[child.node] += weight * share;
      const double unhidden_share = child.only_hidden ? 1 : share;
      NodeStep& below = steps_[child.node];
      below.unhidden_weight += step.unhidden_weight * unhidden_share;
      if (all_lead && unhidden_share > 0) below.leading = true;
    }
    if (step.leading_child == kNone || !step.leading) return;
    if (const int leader = node.children[step.leading_child].node; leader != kNone) {
      steps_[leader].leading = true;
    }
  }

  UpdateContext& context_;
  StepScratch& scratch_;
  const GraphNode* nodes_;
  double* weights_;
  NodeStep* steps_;
  PlayerStep* players_;
};

}  // namespace

void WeighNodes(UpdateContext& context, StepScratch& scratch) {
  Weigher weigher(context, scratch);
  for (scratch.weigh_passes = 0; !weigher.TryAll(); ++scratch.weigh_passes) {
    for (const int index : context.graph().order) {
      scratch.weights[index] = 0;
      scratch.nodes[index] = {.decided = scratch.nodes[index].decided};
    }
    scratch.running_nodes.clear();
    scratch.StopPlayers();
  }
}

bool WeighNode(int index, UpdateContext& context, StepScratch& scratch) {
  return Weigher(context, scratch).Weigh(index);
}

}  // namespace posewire
