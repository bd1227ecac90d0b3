#include "core/compiler/graph/sync_groups.h"

#include <algorithm>
#include <span>

#include "absl/strings/str_cat.h"

namespace posewire {
namespace {

// The place in `pattern` at which `markers` start, if they are whole repeats of it.
std::optional<int> StartInPattern(std::span<const Marker> markers,
                                  std::span<const Marker> pattern) {
  if (markers.size() % pattern.size() != 0) return std::nullopt;
  for (size_t start = 0; start < pattern.size(); ++start) {
    size_t i = 0;
    while (i < markers.size() && markers[i].name == pattern[(start + i) % pattern.size()].name) ++i;
    if (i == markers.size()) return start;
  }
  return std::nullopt;
}

// The shortest run of which the markers are repeats.
std::span<const Marker> PatternOf(std::span<const Marker> markers) {
  size_t length = 1;
  while (!StartInPattern(markers, markers.first(length))) ++length;
  return markers.first(length);
}

// Of the first few clips' patterns, the one that most fit, so that a slip is blamed on its own
// clip.
std::span<const Marker> CommonPattern(const SyncGroup& group, const UsedClips& clips,
                                      const CompiledGraph& graph) {
  constexpr int kCandidates = 3;
  std::span<const Marker> best;
  ptrdiff_t most = 0;
  int tried = 0;
  for (const int candidate : group.players) {
    const std::vector<Marker>& markers = clips.markers(graph.players[candidate].clip);
    if (markers.empty() || ++tried > kCandidates) continue;
    const std::span<const Marker> pattern = PatternOf(markers);
    const ptrdiff_t fits = std::ranges::count_if(group.players, [&](int player) {
      return StartInPattern(clips.markers(graph.players[player].clip), pattern).has_value();
    });
    if (fits > most) best = pattern;
    most = std::max(most, fits);
  }
  return best;
}

std::string MarkerNames(std::span<const Marker> markers) {
  constexpr size_t kMostShown = 12;
  std::string text;
  for (const Marker& marker : markers.first(std::min(markers.size(), kMostShown))) {
    text += (text.empty() ? "" : ", ") + Quoted(marker.name);
  }
  return markers.size() > kMostShown ? text + ", ..." : text;
}

// A clip without markers counts as one run of the pattern, evenly spaced.
SyncTrack EvenTrack(Time length, int period) {
  std::vector<Time> times(period);
  for (int i = 0; i < period; ++i) times[i] = length * i / period;
  return {length, times, 0};
}

// Markers before the loop's start are on it, in their order.
SyncTrack MarkedTrack(const ClipPlayer& player, std::span<const Marker> markers, int first_phase) {
  std::vector<Time> times;
  for (const Marker& marker : markers) {
    times.push_back(std::max(marker.time - player.origin, times.empty() ? 0 : times.back() + 1));
  }
  return {player.length, times, first_phase};
}

// Metres in one lap, summed in the character's own moving frame: a sway then cancels, and a curve
// counts in full. A turn counts so little that it matters only among clips that go nowhere.
double LapDistance(const PackedClip& clip) {
  constexpr int kParts = 64;
  constexpr double kLeastDistance = 1e-3;
  constexpr double kMetresPerRadian = 1e-6;
  const Time lap = clip.length - clip.loop_start;
  Vec3 move;
  double turn = 0;
  for (int part = 0; part < kParts; ++part) {
    const Time from = lap * part / kParts;
    const RootMotion travel = clip.RootMotionOver(clip.loop_start + from,
                                                  lap * (part + 1) / kParts - from, /*loop=*/false);
    move = move + travel.translation();
    turn += 2 * (travel.cosine < 0 ? -travel.sine : travel.sine);
  }
  return (Length(move) < kLeastDistance ? 0 : Length(move)) + std::abs(turn) * kMetresPerRadian;
}

}  // namespace

void MeasureStrides(CompiledGraph& graph) {
  // Members that all stand still count equally.
  constexpr double kLeastStride = 1e-12;
  for (const SyncGroup& group : graph.sync_groups) {
    const auto travels = [&](int index) { return graph.players[index].travels; };
    if (std::ranges::none_of(group.players, travels)) continue;
    for (const int index : group.players) {
      ClipPlayer& player = graph.players[index];
      const double distance = player.travels ? LapDistance(graph.poses.clips[player.clip]) : 0;
      player.stride = std::max(distance / player.sync.lap(), kLeastStride);
    }
  }
}

void AlignSyncGroups(const Draft& draft, const UsedClips& clips, CompiledGraph& graph,
                     Problems& problems) {
  for (SyncGroup& group : graph.sync_groups) {
    const std::span<const Marker> pattern = CommonPattern(group, clips, graph);
    group.period = std::max<int>(static_cast<int>(pattern.size()), 1);

    for (const int index : group.players) {
      ClipPlayer& player = graph.players[index];
      const GraphClip& clip = graph.clips[player.clip];
      const std::vector<Marker>& markers = clips.markers(player.clip);
      if (clip.notifies.notifies().size() > kMaxNotifyBits) {
        problems.Fail(draft.player_fields[index],
                      absl::StrCat("a clip that keeps in step may have at most ", kMaxNotifyBits,
                                   " notifies"));
      }
      if (markers.empty()) {
        player.sync = EvenTrack(player.length, group.period);
      } else if (const std::optional<int> start = StartInPattern(markers, pattern)) {
        player.sync = MarkedTrack(player, markers, *start);
      } else {
        problems.Fail(draft.player_fields[index],
                      "cannot keep in step: its markers are " + MarkerNames(markers) +
                          ", but those of its group repeat " + MarkerNames(pattern));
      }
    }
  }
}

}  // namespace posewire
