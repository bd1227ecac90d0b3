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

}  // namespace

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
