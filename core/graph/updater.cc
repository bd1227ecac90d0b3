#include "core/graph/updater.h"

#include <algorithm>

#include "core/base/messages.h"
#include "core/graph/montage_player.h"
#include "core/graph/playback.h"
#include "core/graph/root_motion.h"

namespace posewire {
namespace {

void ComputeVariables(UpdateContext& context) {
  Character& character = context.character();
  for (const Variable& variable : character.graph->variables) {
    if (variable.expression.type() == ValueType::kVector) {
      character.Set(Field<Vec3>{variable.value}, context.Vector(variable.expression));
    } else {
      character.values[variable.value] = context.Number(variable.expression);
    }
  }
}

void Remember(const WatchedWeight& watched, Character& character) {
  character.Set(watched.field,
                character.Get(character.graph->nodes[watched.node].ChildWeight(watched.child)));
}

void MoveBy(const Motion& travel, Character& character) {
  constexpr Vec3 kLimit{kLargestCoordinate, kLargestCoordinate, kLargestCoordinate};
  const Vec3 position = character.position + Rotate(character.rotation, travel.translation());
  character.position = Max(-kLimit, Min(position, kLimit));
  if (travel.sine != 0) character.rotation = Normalized(character.rotation * travel.rotation());
}

}  // namespace

UpdateContext Updater::ContextFor(Character& character, Time dt) {
  const CompiledGraph& graph = *character.graph;
  events_.SetCharacter(character.id, character.this_step.epoch);
  if (scratch_.nodes.size() < graph.nodes.size()) {
    scratch_.weights.resize(graph.nodes.size());
    scratch_.nodes.resize(graph.nodes.size());
    scratch_.decided.resize(graph.nodes.size());
  }
  if (scratch_.players.size() < graph.players.size()) scratch_.players.resize(graph.players.size());
  std::fill_n(scratch_.weights.begin(), graph.nodes.size(), 0.0);
  std::fill_n(scratch_.decided.begin(), graph.nodes.size(), 0);
  for (const int player : scratch_.running_players) scratch_.players[player].running = false;
  scratch_.running_players.clear();
  return {character, dt, scratch_, events_, capturer_};
}

void Updater::Initialise(Character& character) {
  const CompiledGraph& graph = *character.graph;
  character.values.resize(graph.layout.values.size());
  for (uint32_t i = 0; i < graph.layout.values.size(); ++i) {
    character.values[i] = graph.layout.values[i].spec.initial;
  }
  character.captures.assign(graph.layout.captures.size(), nullptr);

  // Twice, since a mask's rule may check a node that is weighed after it.
  UpdateContext context = ContextFor(character);
  for (int pass = 0; pass < (graph.watched_weights.empty() ? 1 : 2); ++pass) {
    for (int index = 0; index < static_cast<int>(graph.nodes.size()); ++index) {
      context.SetNode(index);
      graph.nodes[index].behaviour->Weigh(context);
    }
    for (const WatchedWeight& watched : graph.watched_weights) Remember(watched, character);
  }
}

Updater::Result Updater::Update(Character& character, Time dt, RecipeStore& store) {
  const CompiledGraph& graph = *character.graph;
  UpdateContext context = ContextFor(character, dt);
  for (const Parameter& parameter : graph.parameters) {
    if (parameter.is_smoothed()) parameter.Smooth(character, dt);
  }
  if (!character.montages.empty()) MontagePlayer(character, events_).Advance(dt, context);
  for (const MaskFade& fade : graph.mask_fades) fade.Advance(character, context, dt);
  ComputeVariables(context);

  scratch_.weigh_passes = 0;
  while (!WeighNodes(context)) ++scratch_.weigh_passes;
  AdvancePlayers(character, dt, scratch_, events_);
  SettleNodes(context);

  const Result result = EmitAndMove(character, store);
  EndStep(character, result.recipe);
  return result;
}

void Updater::Release(Character& character) {
  UpdateContext context = ContextFor(character);
  MontagePlayer montages(character, events_);
  for (PlayingMontage& playing : character.montages) montages.Abandon(playing);
  for (const int node : character.graph->order) context.Release(node);
}

bool Updater::WeighNodes(UpdateContext& context) {
  const CompiledGraph& graph = *context.character().graph;
  std::fill_n(scratch_.weights.begin(), graph.nodes.size(), 0.0);
  std::fill_n(scratch_.nodes.begin(), graph.nodes.size(), NodeStep{});
  scratch_.running_nodes.clear();
  scratch_.weigh_again = false;
  scratch_.weights[graph.output] = 1;
  scratch_.nodes[graph.output] = {.unhidden_weight = 1, .leading = true};

  for (const int index : graph.order) {
    const GraphNode& node = graph.nodes[index];
    NodeStep& step = scratch_.nodes[index];
    if (!IsRelevant(step.unhidden_weight) && !node.tick_when_irrelevant) continue;
    scratch_.weights[index] = std::min(scratch_.weights[index], 1.0);
    step.unhidden_weight = std::min(step.unhidden_weight, 1.0);
    step.running = true;
    scratch_.running_nodes.push_back(index);

    context.SetNode(index);
    if (node.switching != nullptr && scratch_.decided[index] == 0) {
      scratch_.decided[index] = 1;
      node.switching->Decide(context);
      if (scratch_.weigh_again) return false;
    }
    node.behaviour->Weigh(context);
    if (IsRelevant(step.unhidden_weight)) PassWeightOn(context.character(), index);
  }
  return true;
}

void Updater::PassWeightOn(const Character& character, int index) {
  const GraphNode& node = character.graph->nodes[index];
  const NodeStep step = scratch_.nodes[index];
  const double weight = IsRelevant(scratch_.weights[index]) ? scratch_.weights[index] : 0;
  for (int i = 0; i < static_cast<int>(node.children.size()); ++i) {
    const int child = node.children[i].node;
    if (child == kNone) continue;
    const double share = character.Get(node.ChildWeight(i));
    const double unhidden_share = node.is_slot ? 1 : share;
    scratch_.weights[child] += weight * share;
    NodeStep& below = scratch_.nodes[child];
    below.unhidden_weight += step.unhidden_weight * unhidden_share;
    if (step.leading &&
        (step.leading_child == kNone ? unhidden_share > 0 : step.leading_child == i)) {
      below.leading = true;
    }
  }
}

void Updater::SettleNodes(UpdateContext& context) {
  const CompiledGraph& graph = *context.character().graph;
  for (const int index : graph.switching_nodes) {
    context.SetNode(index);
    if (scratch_.decided[index] != 0) graph.nodes[index].switching->Settle(context);
    if (!context.IsActive()) graph.nodes[index].switching->Release(context);
  }
}

Updater::Result Updater::EmitAndMove(Character& character, RecipeStore& store) {
  const CompiledGraph& graph = *character.graph;
  const EmitJob job{character,    scratch_, scratch_.running_nodes, scratch_.weights,
                    Moment::kNow, 0,        character.lod};
  const size_t first_op = store.ops.size();
  const size_t first_capture = store.captures.size();
  Result result{emitter_.Run(job, store)};
  if (emitter_.travels().empty()) return result;

  result.travel = BlendTravel(graph, result.recipe.ops, emitter_.travels(), travel_scratch_);
  if (!character.apply_root_motion) return result;
  MoveBy(result.travel, character);
  if (graph.reads_placement) {
    // Targets in the world must be seen from where the character has now arrived.
    store.ops.erase(store.ops.begin() + static_cast<ptrdiff_t>(first_op), store.ops.end());
    store.captures.resize(first_capture);
    result.recipe = emitter_.Run(job, store);
  }
  return result;
}

void Updater::EndStep(Character& character, const Recipe& recipe) {
  const CompiledGraph& graph = *character.graph;
  for (const int index : graph.order) {
    character.Set(graph.nodes[index].weight,
                  IsRelevant(scratch_.weights[index]) ? scratch_.weights[index] : 0);
  }
  for (const WatchedWeight& watched : graph.watched_weights) {
    const int node = watched.node;
    const bool updated = IsRelevant(scratch_.weights[node]) || scratch_.decided[node] != 0 ||
                         (scratch_.nodes[node].running && graph.nodes[node].tick_when_irrelevant);
    if (updated) Remember(watched, character);
  }
  for (const WatchedCurve& curve : graph.watched_curves) {
    character.Set(curve.field, curves_.Evaluate(graph.poses, recipe, curve.id).value_or(0));
  }
  for (const Parameter& parameter : graph.parameters) {
    if (parameter.type == ParameterType::kTrigger) character.values[parameter.value] = 0;
  }
  if (!character.montages.empty()) MontagePlayer(character, events_).EndStep();
}

}  // namespace posewire
