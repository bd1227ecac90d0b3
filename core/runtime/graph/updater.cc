#include "core/runtime/graph/updater.h"

#include <utility>

#include "core/runtime/base/ranges.h"
#include "core/runtime/graph/montage_player.h"
#include "core/runtime/graph/playback.h"
#include "core/runtime/graph/weighing.h"
#include "core/runtime/math/angle.h"

namespace posewire {
namespace {

void ComputeVariables(UpdateContext& context) {
  Character& character = context.character();
  for (const Variable& variable : character.graph->variables) {
    if (variable.expression.type() == ValueType::kVector) {
      character.Set(Field<Vec3>{variable.value}, context.Vector(variable.expression));
    } else {
      const double number = context.Number(variable.expression);
      character.values[variable.value] = variable.is_angle ? WrappedDegrees(number) : number;
    }
  }
}

void Remember(const WatchedWeight& watched, Character& character) {
  character.Set(watched.field,
                character.Get(character.graph->nodes[watched.node].ChildWeight(watched.child)));
}

void MoveBy(const RootMotion& travel, Character& character) {
  character.position =
      WithinWorld(character.position + Rotate(character.rotation, travel.translation()));
  if (travel.sine != 0) character.rotation = Normalized(character.rotation * travel.rotation());
}

}  // namespace

UpdateContext Updater::ContextFor(Character& character) {
  events_.SetCharacter(character.id, character.this_step.epoch);
  scratch_.Reset(*character.graph);
  return {character, 0, scratch_, events_, capturer_};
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

[[gnu::always_inline]] inline void Updater::SettleNodes(UpdateContext& context) {
  const CompiledGraph& graph = *context.character().graph;
  for (const int index : graph.switching_nodes) {
    context.SetNode(index);
    if (scratch_.nodes[index].decided) graph.nodes[index].switching->Settle(context);
    if (!context.IsActive()) graph.nodes[index].switching->Release(context);
  }
  Character& character = context.character();
  for (const Inertia& inertia : graph.inertias) {
    if (inertia.IsBlending(character)) inertia.Advance(character, context.dt());
  }
  for (const HitboxCondition& condition : graph.hitbox_conditions) {
    character.Set(condition.off, context.Number(condition.when) == 0);
  }
}

std::optional<RootMotion> Updater::TravelOf(const Character& character, const Recipe& recipe) {
  const CompiledGraph& graph = *character.graph;
  std::optional<RootMotion> travel = FullRootMotion(character);
  const bool is_full = travel.has_value();
  if (!is_full) travel = emitter_.Travel(recipe);
  if (travel) travel = Enlarged(*travel, character.Get(graph.scale));
  if (graph.warp_targets.empty()) return travel;

  if (character.montages.empty() || !warp_) warp_ = FindPlayersWarp(character, scratch_);
  if (!warp_ || (is_full && warp_->node != kNone)) return travel;
  const double share = ShareOfRootMotion(character, *warp_, shares_);
  if (!IsRelevant(share)) return travel;
  return Blend(travel.value_or(RootMotion{}), WarpedTravel(character, *warp_), share);
}

[[gnu::always_inline]] inline Updater::Result Updater::EmitAndMove(Character& character,
                                                                   const RootMotion* travel,
                                                                   RecipeStore& store) {
  const CompiledGraph& graph = *character.graph;
  const EmitJob job{character,    scratch_, scratch_.running_nodes, scratch_.weights,
                    Moment::kNow, 0,        character.lod,          EmitScope::kCharacter};
  Result result{emitter_.Run(job, store)};
  if (graph.motion_slots.empty()) return result;
  const std::optional<RootMotion> own =
      travel != nullptr ? *travel : TravelOf(character, result.recipe);
  if (!own) return result;
  result.travel = *own;
  if (!character.apply_root_motion) return result;
  MoveBy(result.travel, character);
  if (graph.reads_placement) {
    // Targets in the world must be seen from where the character has now arrived.
    store.TakeBack(result.recipe);
    result.recipe = emitter_.Run(job, store);
  }
  return result;
}

[[gnu::always_inline]] inline void Updater::EndStep(Character& character, const Recipe& recipe) {
  const CompiledGraph& graph = *character.graph;
  for (const WatchedWeight& watched : graph.watched_weights) {
    const int node = watched.node;
    const bool updated = IsRelevant(scratch_.weights[node]) || scratch_.nodes[node].decided ||
                         graph.nodes[node].tick_when_irrelevant;
    if (updated) Remember(watched, character);
  }
  for (const WatchedCurve& curve : graph.watched_curves) {
    character.Set(curve.field, curves_.Evaluate(graph.poses, recipe, curve.id).value_or(0));
  }
  for (const Latch& latch : graph.latches) character.Set(latch.to, character.Get(latch.from));
  for (const Field<bool> trigger : graph.triggers) character.Set(trigger, false);
  if (!character.montages.empty()) MontagePlayer(character, events_).EndStep();

  const GraphNode* const nodes = graph.nodes.data();
  double* const weights = scratch_.weights.data();
  NodeStep* const steps = scratch_.nodes.data();
  for (const int index : graph.order) {
    const double weight = std::exchange(weights[index], 0);
    character.Set(nodes[index].weight, IsRelevant(weight) ? weight : 0);
    steps[index] = {};
  }
  scratch_.running_nodes.clear();
  scratch_.StopPlayers();
}

Updater::Result Updater::Update(Character& character, Time dt, RecipeStore& store) {
  const CompiledGraph& graph = *character.graph;
  if (ready_for_ != &graph) [[unlikely]] {
    if (ready_for_ == nullptr || !scratch_.Fits(graph)) scratch_.Reset(graph);
    ready_for_ = &graph;
  }
  events_.SetCharacter(character.id, character.this_step.epoch);
  for (const Parameter& parameter : graph.smoothed_parameters) parameter.Smooth(character, dt);
  if (!character.montages.empty()) {
    MontagePlayer(character, events_)
        .StopDisallowed(UpdateContext(character, dt, scratch_, events_, capturer_));
    if (!graph.motion_slots.empty() && TimeBeforeAbruptEnd(character, dt)) {
      const RootMotion travel = TravelInParts(character, dt, store);
      return Advance(character, dt, &travel, events_, store);
    }
  }
  return Advance(character, dt, nullptr, events_, store);
}

Updater::Result Updater::Advance(Character& character, Time dt, const RootMotion* travel,
                                 EventSink& events, RecipeStore& store) {
  const CompiledGraph& graph = *character.graph;
  UpdateContext context(character, dt, scratch_, events, capturer_);
  if (!character.montages.empty()) warp_ = MontagePlayer(character, events).Advance(dt);
  for (const MaskFade& fade : graph.mask_fades) {
    if (!fade.IsSettled(character)) fade.Advance(character, context, dt);
  }
  for (const GatedWeight& gated : graph.gated_weights) gated.ReadConditions(character, context);
  ComputeVariables(context);
  // Also while their nodes are not relevant, so that none comes back with a stale weight.
  for (const GatedWeight& gated : graph.gated_weights) gated.Drive(character, context);
  for (const ClipSet& set : graph.clip_sets) set.Advance(character, context, dt);
  WeighNodes(context, scratch_);
  AdvancePlayers(character, dt, scratch_, events);
  SettleNodes(context);
  const Result result = EmitAndMove(character, travel, store);
  EndStep(character, result.recipe);
  return result;
}

// Travel blends by the weights after a step, and a montage that has ended has none; nor has a mask
// or a state that showed it only while it played. So a copy of the character takes the step in
// short parts up to the montage's last instant, and then the rest in one.
[[gnu::cold]] RootMotion Updater::TravelInParts(const Character& character, Time dt,
                                                RecipeStore& store) {
  constexpr int kMostParts = 128;
  const Time longest_part = std::max(kSecond / 120, dt / kMostParts);
  copy_ = character;
  copy_.apply_root_motion = true;  // A warp goes by where each part starts.
  RootMotion travel;
  for (Time left = dt; left > 0;) {
    const std::optional<Time> before_end = TimeBeforeAbruptEnd(copy_, dt);
    const Time part = before_end && *before_end < left ? std::min(*before_end, longest_part) : left;
    const Result result = Advance(copy_, part, nullptr, unheard_events_, store);
    store.TakeBack(result.recipe);
    unheard_events_.Clear();
    travel = travel * result.travel;
    left -= part;
  }
  copy_.graph = nullptr;
  copy_.captures.clear();
  return travel;
}

void Updater::Release(Character& character) {
  UpdateContext context = ContextFor(character);
  MontagePlayer montages(character, events_);
  for (PlayingMontage& playing : character.montages) montages.Abandon(playing);
  for (const int node : character.graph->order) context.Release(node);
}

}  // namespace posewire
