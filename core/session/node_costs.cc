// The part of inspection that measures.

#include <algorithm>
#include <limits>

#include "core/graph/playback.h"
#include "core/graph/updater.h"
#include "core/graph/weighing.h"
#include "core/session/inspection.h"

namespace posewire {
namespace {

// Each node's share of one pose of the character.
std::vector<double> PoseCosts(const Character& character, NanoClock clock,
                              const StepScratch& scratch) {
  const CompiledGraph& graph = *character.graph;
  std::vector<double> weights;
  weights.reserve(graph.nodes.size());
  for (const GraphNode& node : graph.nodes) weights.push_back(character.Get(node.weight));
  weights[graph.output] = 1;
  RecipeStore store;
  std::vector<int> owners;
  const Recipe recipe =
      Emitter().Run({character, scratch, graph.order, weights, Moment::kLastTick, 0, character.lod},
                    store, &owners);
  const std::vector<double> by_op = RecipeRunner().Profile(graph.poses, recipe, clock);
  std::vector<double> by_node(graph.nodes.size());
  for (size_t op = 0; op < by_op.size(); ++op) by_node[owners[op]] += by_op[op];
  return by_node;
}

// The node's decision and weights, and the clocks of its own players. A step of no time keeps the
// copy where the character is.
double UpdateCost(Character copy, int index, NanoClock clock, Updater& updater) {
  constexpr int kRounds = 5;
  constexpr int kRepeats = 32;
  const CompiledGraph& graph = *copy.graph;
  const GraphNode& node = graph.nodes[index];
  const bool plays =
      std::ranges::any_of(node.children, [](const Child& child) { return child.player != kNone; });
  UpdateContext context = updater.ContextFor(copy);
  StepScratch& scratch = updater.scratch();
  scratch.weights[index] = copy.Get(node.weight);

  int64_t fastest = std::numeric_limits<int64_t>::max();
  for (int round = 0; round < kRounds; ++round) {
    const int64_t start = clock();
    for (int i = 0; i < kRepeats; ++i) {
      scratch.nodes[index] = {};
      scratch.running_nodes.clear();
      scratch.StopPlayers();
      WeighNode(index, context, scratch);
      if (plays) AdvancePlayers(copy, 0, scratch, updater.events());
    }
    fastest = std::min(fastest, clock() - start);
  }
  return static_cast<double>(fastest) / kRepeats;
}

}  // namespace

void MeasureNodeCosts(const Character& character, NanoClock clock, v1::Inspection& inspection) {
  const CompiledGraph& graph = *character.graph;
  Updater updater;
  Character copy = character;
  updater.ContextFor(copy);
  const std::vector<double> pose_costs = PoseCosts(character, clock, updater.scratch());
  for (v1::Inspection::Node& node : *inspection.mutable_nodes()) {
    const int index = *graph.node_ids.Find(node.id());
    node.set_pose_ns(pose_costs[index]);
    node.set_update_ns(node.weight() > 0 ? UpdateCost(character, index, clock, updater) : 0);
  }
}

}  // namespace posewire
