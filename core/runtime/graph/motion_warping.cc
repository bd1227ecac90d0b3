#include "core/runtime/graph/motion_warping.h"

#include <algorithm>

#include "core/runtime/graph/step_scratch.h"
#include "core/runtime/math/angle.h"
#include "core/runtime/math/portable.h"

namespace posewire {
namespace {

// How much of what was left of the window the step has covered.
double ShareOfRest(const Curve& progress, const WarpStep& warp) {
  const double start = progress.At(ToSeconds(warp.from));
  const double left = progress.keys.back().value - start;
  if (warp.to == warp.window->to || !(left > 0)) return 1;
  return ClampWeight((progress.At(ToSeconds(warp.to)) - start) / left);
}

}  // namespace

void NoteWarp(const Character& character, int clip, Time start, Time length, double weight,
              const RootMotion& earlier, std::optional<WarpStep>& warp) {
  const CompiledGraph& graph = *character.graph;
  for (const WarpWindow& window : graph.clips[clip].warps) {
    const Time from = std::max(start, window.from);
    const Time to = std::min(start + length, window.to);
    if (from >= to || weight < window.min_weight ||
        !graph.warp_targets[window.target].IsSet(character)) {
      continue;
    }
    const auto until = [&](Time time) {
      return earlier * graph.poses.clips[clip].RootMotionOver(start, time - start, false);
    };
    warp = {&window, clip, from, to, until(from), until(to), {}, weight};
  }
}

std::optional<WarpStep> FindPlayersWarp(const Character& character, const StepScratch& scratch) {
  const CompiledGraph& graph = *character.graph;
  std::optional<WarpStep> heaviest;
  double most = 0;
  for (const int index : graph.windowed_players) {
    const ClipPlayer& player = graph.players[index];
    const PlayerStep& step = scratch.players[index];
    if (graph.clips[player.clip].warps.empty() || !step.running || !step.leading ||
        step.advance <= 0 || step.weight <= most) {
      continue;
    }
    std::optional<WarpStep> warp;
    const Time start = player.origin + step.start;
    NoteWarp(character, player.clip, start, step.advance, step.weight, {}, warp);
    if (player.loop && player.length > 0 && step.start + step.advance > player.length) {
      const Time last_lap = Wrapped(step.start + step.advance - 1, player.length) + 1;
      NoteWarp(character, player.clip, player.origin, last_lap, step.weight,
               graph.poses.clips[player.clip].RootMotionOver(start, step.advance - last_lap, true),
               warp);
    }
    if (!warp) continue;
    warp->whole = step.travel;
    warp->weight = 1;  // Its share takes care of that.
    warp->node = player.node;
    warp->share = ClampWeight(step.weight / scratch.weights[player.node]);
    heaviest = warp;
    most = step.weight;
  }
  return heaviest;
}

double ShareOfRootMotion(const Character& character, const WarpStep& warp,
                         std::vector<double>& shares) {
  if (warp.node == kNone) return 1;
  const CompiledGraph& graph = *character.graph;
  const int slot = graph.motion_slots[graph.clips[warp.clip].motion_bone];
  shares.assign(graph.nodes.size(), 0);
  shares[graph.output] = 1;
  for (const int index : graph.order) {
    if (!IsRelevant(shares[index])) continue;
    const GraphNode& node = graph.nodes[index];
    const double* const weights = character.values.data() + node.first_child_weight;
    for (int i = 0; i < std::ssize(node.children); ++i) {
      if (const int child = node.children[i].node; child != kNone)
        shares[child] += shares[index] * node.behaviour->ShareAtBone(graph.poses, weights, i, slot);
    }
  }
  return ClampWeight(shares[warp.node] * warp.share);
}

RootMotion WarpedTravel(const Character& character, const WarpStep& warp) {
  const CompiledGraph& graph = *character.graph;
  const WarpWindow& window = *warp.window;
  const WarpTarget& target = graph.warp_targets[window.target];
  const double scale = character.Get(graph.scale);
  const auto outside = [&](const RootMotion& travel) {
    return Enlarged(Blend({}, travel, warp.weight), scale);
  };
  const RootMotion before = outside(warp.before);
  const RootMotion rest = Enlarged(
      graph.poses.clips[warp.clip].RootMotionOver(warp.from, window.to - warp.from, false), scale);
  RootMotion inside = Enlarged(Inverse(warp.before) * warp.through, scale);

  const Quat to_model = Inverse(character.rotation * before.rotation());
  if (character.Get(target.has_position)) {
    const Vec3 position = character.position + Rotate(character.rotation, before.translation());
    const Vec3 gap =
        Rotate(to_model, character.Get(target.position) - position) - rest.translation();
    const double share = ShareOfRest(window.ground_progress, warp);
    inside.x += gap.x * share;
    inside.z += gap.z * share;
    inside.y += gap.y * ShareOfRest(window.height_progress, warp);
  }
  if (character.Get(target.has_rotation)) {
    const Quat gap = to_model * character.Get(target.rotation) * Inverse(rest.rotation());
    const double degrees = WrappedDegrees(2 * Atan2(gap.y, gap.w) / kRadiansPerDegree) *
                           Ratio(warp.to - warp.from, window.to - warp.from);
    const Quat turn = AboutAxis({0, 1, 0}, degrees * kRadiansPerDegree);
    inside = inside * RootMotion{0, 0, turn.y, turn.w};
  }
  return before * inside * outside(Inverse(warp.through) * warp.whole);
}

}  // namespace posewire
