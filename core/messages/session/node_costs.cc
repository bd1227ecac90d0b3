// Measures what each of a character's nodes costs.

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/messages/session/inspection.h"
#include "core/runtime/graph/playback.h"
#include "core/runtime/graph/updater.h"
#include "core/runtime/graph/weighing.h"

namespace posewire {
namespace {

// Times the parts of one character, in a bounded total however large its graph is.
class Stopwatch {
 public:
  explicit Stopwatch(NanoClock clock) : clock_(clock), end_(clock() + kLongestNs) {}

  // The nanoseconds that one call takes: with warm caches, or from a single call once time is
  // short.
  template <typename Work>
  double FastestTime(const Work& work) const {
    const int64_t once = Time(work, 1);
    if (clock_() + once * kRounds * kRepeats > end_) return static_cast<double>(once);
    int64_t fastest = std::numeric_limits<int64_t>::max();
    for (int round = 0; round < kRounds; ++round) fastest = std::min(fastest, Time(work, kRepeats));
    return static_cast<double>(fastest) / kRepeats;
  }

 private:
  static constexpr int kRounds = 5;
  static constexpr int kRepeats = 32;
  static constexpr int64_t kLongestNs = 100'000'000;

  template <typename Work>
  int64_t Time(const Work& work, int repeats) const {
    const int64_t start = clock_();
    for (int i = 0; i < repeats; ++i) work();
    return clock_() - start;
  }

  NanoClock clock_;
  int64_t end_;
};

// Samples and blends run fused, so each operation is timed alone, on poses in memory, and the
// whole recipe's time is shared out in those proportions.
std::vector<double> OpCosts(const PoseAssets& assets, const Recipe& recipe,
                            const Stopwatch& watch) {
  RecipeRunner runner;
  LocalPose pose = assets.rest;
  const auto time = [&](std::span<const Op> ops) {
    return watch.FastestTime([&] {
      runner.Run(assets, {ops, recipe.captures, recipe.lod},
                 {assets.layout.size(), assets.components()}, pose.data());
    });
  };
  std::vector<double> costs;
  std::vector<Op> alone = {Op::Make(OpKind::kRest)};
  for (const Op& op : recipe.ops) {
    alone.push_back(op.inputs() == 0 ? op : Op::Make(op.kind(), op.subject(), 0, 0, op.weight()));
    if (op.kind() == OpKind::kArguments) {
      costs.push_back(0);
      continue;
    }
    costs.push_back(time(alone));
    alone.erase(alone.begin() + 1, alone.end());
  }
  const double sum = std::accumulate(costs.begin(), costs.end(), 0.0);
  const double whole = time(recipe.ops);
  for (double& cost : costs) cost = sum > 0 ? cost / sum * whole : 0;
  return costs;
}

// Each node's share of one pose of the character.
std::vector<double> PoseCosts(const Character& character, const Stopwatch& watch,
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
  const std::vector<double> by_op = OpCosts(graph.poses, recipe, watch);
  std::vector<double> by_node(graph.nodes.size());
  for (size_t op = 0; op < by_op.size(); ++op) by_node[owners[op]] += by_op[op];
  return by_node;
}

// The node's decision and weights, and the clocks of its own players. A step of no time keeps the
// copy where the character is.
double UpdateCost(Character copy, int index, const Stopwatch& watch, Updater& updater) {
  const CompiledGraph& graph = *copy.graph;
  const GraphNode& node = graph.nodes[index];
  UpdateContext context = updater.ContextFor(copy);
  StepScratch& scratch = updater.scratch();
  scratch.weights[index] = copy.Get(node.weight);

  return watch.FastestTime([&] {
    scratch.nodes[index] = {};
    scratch.running_nodes.clear();
    scratch.StopPlayers();
    WeighNode(index, context, scratch);
    if (node.has_players) AdvancePlayers(copy, 0, scratch, updater.events());
  });
}

}  // namespace

void MeasureNodeCosts(const Character& character, NanoClock clock, v1::Inspection& inspection) {
  const CompiledGraph& graph = *character.graph;
  const Stopwatch watch(clock);
  Updater updater;
  Character copy = character;
  updater.ContextFor(copy);
  const std::vector<double> pose_costs = PoseCosts(character, watch, updater.scratch());
  for (v1::Inspection::Node& node : *inspection.mutable_nodes()) {
    const int index = *graph.node_ids.Find(node.id());
    node.set_pose_ns(pose_costs[index]);
    node.set_update_ns(node.weight() > 0 ? UpdateCost(character, index, watch, updater) : 0);
  }
}

}  // namespace posewire
