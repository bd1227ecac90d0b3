#include "core/compiler/graph/motion_measures.h"

#include <algorithm>
#include <cmath>

namespace posewire {
namespace {

// One lap, summed in the character's own moving frame: a sway then cancels, and a curve counts in
// full.
struct Lap {
  Vec3 move;
  double turn = 0;  // About its radians.
};

Lap LapOf(const PackedClip& clip) {
  constexpr int kParts = 64;
  const Time length = clip.length - clip.loop_start;
  Lap lap;
  for (int part = 0; part < kParts; ++part) {
    const Time from = length * part / kParts;
    const RootMotion travel = clip.RootMotionOver(
        clip.loop_start + from, length * (part + 1) / kParts - from, /*loop=*/false);
    lap.move = lap.move + travel.translation();
    lap.turn += 2 * (travel.cosine < 0 ? -travel.sine : travel.sine);
  }
  return lap;
}

// In metres. A turn counts so little that it matters only among clips that go nowhere.
double DistanceOf(const Lap& lap) {
  constexpr double kLeastDistance = 1e-3;
  constexpr double kMetresPerRadian = 1e-6;
  return (Length(lap.move) < kLeastDistance ? 0 : Length(lap.move)) +
         std::abs(lap.turn) * kMetresPerRadian;
}

void MeasureProgress(const PackedClip& clip, WarpWindow& window) {
  constexpr Time kLongestPart = kSecond / 120;
  constexpr Time kMostParts = 256;
  // So that a window in which the clip stands still closes its gap evenly.
  constexpr double kLeastSpeed = 1e-3;
  const Time length = window.to - window.from;
  const Time parts = std::min(length / kLongestPart + 1, kMostParts);
  double ground = 0;
  double height = 0;
  for (Time part = 0, last = window.from; part <= parts; ++part) {
    const Time time = window.from + length * part / parts;
    const RootMotion travel = clip.RootMotionOver(last, time - last, /*loop=*/false);
    const double least = kLeastSpeed * ToSeconds(time - last);
    ground += Length({travel.x, 0, travel.z}) + least;
    height += std::abs(travel.y) + least;
    window.ground_progress.keys.push_back({ToSeconds(time), ground});
    window.height_progress.keys.push_back({ToSeconds(time), height});
    last = time;
  }
}

}  // namespace

void MeasureRootMotion(CompiledGraph& graph) {
  std::vector<double> distances(graph.clips.size());
  for (size_t i = 0; i < graph.clips.size(); ++i) {
    GraphClip& clip = graph.clips[i];
    if (clip.motion_bone == kNone || clip.length == 0) continue;
    const Lap lap = LapOf(graph.poses.clips[i]);
    distances[i] = DistanceOf(lap);
    clip.velocity = Vec3{lap.move.x, 0, lap.move.z} / ToSeconds(clip.length - clip.loop_start);
    for (WarpWindow& window : clip.warps) MeasureProgress(graph.poses.clips[i], window);
  }

  // Members that all stand still count equally.
  constexpr double kLeastStride = 1e-12;
  for (const SyncGroup& group : graph.sync_groups) {
    const auto travels = [&](int index) { return graph.players[index].travels; };
    if (std::ranges::none_of(group.players, travels)) continue;
    for (const int index : group.players) {
      ClipPlayer& player = graph.players[index];
      player.stride = std::max(distances[player.clip] / player.sync.lap(), kLeastStride);
    }
  }
}

}  // namespace posewire
