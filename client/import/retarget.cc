#include "client/import/retarget.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <unordered_map>

#include "absl/strings/str_cat.h"
#include "core/base/names.h"
#include "core/runtime/math/decompose.h"

namespace posewire {
namespace {

// For each bone of the source, the skeleton's bone or kNoNode.
using Matches = std::vector<int>;

// Pairs the bones, not yet matched, whose key is unique on both sides.
void MatchBy(std::string (*key)(std::string_view), const Scene& skeleton, const Scene& source,
             Matches& matches) {
  std::vector<bool> used(skeleton.nodes.size());
  std::unordered_map<std::string, std::pair<std::vector<int>, std::vector<int>>> groups;
  for (int bone = 0; bone < std::ssize(matches); ++bone) {
    if (matches[bone] == kNoNode) {
      groups[key(source.nodes[bone].name)].first.push_back(bone);
    } else {
      used[matches[bone]] = true;
    }
  }
  for (int bone = 0; bone < std::ssize(used); ++bone) {
    if (!used[bone]) groups[key(skeleton.nodes[bone].name)].second.push_back(bone);
  }
  for (const auto& [name, group] : groups) {
    if (group.first.size() == 1 && group.second.size() == 1) {
      matches[group.first[0]] = group.second[0];
    }
  }
}

Matches MatchBones(const Scene& skeleton, const Scene& source) {
  Matches matches(source.nodes.size(), kNoNode);
  MatchBy([](std::string_view name) { return std::string(name); }, skeleton, source, matches);
  MatchBy(ComposedName, skeleton, source, matches);
  MatchBy([](std::string_view name) { return ComposedName(BareBoneName(name)); }, skeleton, source,
          matches);
  return matches;
}

// The source's bones that are animated and, as `matched` asks, have a match or have none.
std::vector<std::string> AnimatedNames(const Scene& source, const Matches& matches, bool matched) {
  std::vector<std::string> names;
  for (size_t bone = 0; bone < matches.size(); ++bone) {
    if (source.nodes[bone].animated && (matches[bone] != kNoNode) == matched) {
      names.push_back(source.nodes[bone].name);
    }
  }
  return names;
}

// The skeleton's size over the source's, from the bones that have the same parent in both.
std::optional<double> SizeRatio(const Scene& skeleton, const Scene& source,
                                const Matches& matches) {
  double ours = 0;
  double theirs = 0;
  for (size_t bone = 0; bone < matches.size(); ++bone) {
    const int parent = source.nodes[bone].parent;
    if (matches[bone] == kNoNode || parent == kNoNode || matches[parent] == kNoNode) continue;
    if (skeleton.nodes[matches[bone]].parent != matches[parent]) continue;
    ours += Length(skeleton.nodes[matches[bone]].rest.position);
    theirs += Length(source.nodes[bone].rest.position);
  }
  if (ours == 0 || theirs == 0) return std::nullopt;
  return ours / theirs;
}

// The source's first bone that matches a joint, unless a matched track moves what is above it.
int TopJoint(const Scene& skeleton, const Scene& source, const Matches& matches) {
  for (int bone = 0; bone < std::ssize(matches); ++bone) {
    if (matches[bone] == kNoNode || !skeleton.nodes[matches[bone]].joint) continue;
    for (int up = source.nodes[bone].parent; up != kNoNode; up = source.nodes[up].parent) {
      if (source.nodes[up].animated && matches[up] != kNoNode) return kNoNode;
    }
    return bone;
  }
  return kNoNode;
}

bool SameSize(double ratio) { return ratio > 0.5 && ratio < 2; }

// Exporters park unit and axis changes in the nodes above a skeleton, each in its own way. Where
// the rest poses show that this is what parts two files, the keys move from one frame to the other.
// Returns the factor that was applied to lengths.
double AlignFrames(const Scene& skeleton, const Matches& matches, Scene& source) {
  const int top = TopJoint(skeleton, source, matches);
  if (top == kNoNode) return 1;
  const SceneNode& ours = skeleton.nodes[matches[top]];
  const SceneNode& theirs = source.nodes[top];
  const std::optional<Affine> into_ours = Inverse(RestInScene(skeleton, ours.parent));
  if (!into_ours) return 1;
  const Transform frame = Decompose(*into_ours * RestInScene(source, theirs.parent));

  const double ratio = SizeRatio(skeleton, source, matches).value_or(1);
  const bool resize = !SameSize(ratio) && SameSize(ratio / frame.scale.x);
  const bool turn = std::abs(Dot(ours.rest.rotation, frame.rotation * theirs.rest.rotation)) >
                    std::abs(Dot(ours.rest.rotation, theirs.rest.rotation)) + 0.1;
  if (!resize && !turn) return 1;
  const double factor = resize ? frame.scale.x : 1;
  for (v1::Clip& clip : source.clips) {
    for (v1::Track& track : *clip.mutable_tracks()) {
      if (track.property() == v1::PROPERTY_POSITION) ScaleKeys(factor, track);
      if (turn && static_cast<int>(track.bone()) == top) {
        FoldInto({frame.position, frame.rotation}, track);
      }
    }
  }
  source.notes.emplace_back("moved its clips into the unit and axes of the first file's skeleton");
  return factor;
}

}  // namespace

absl::Status Retarget(const Scene& skeleton, Scene& source) {
  const Matches matches = MatchBones(skeleton, source);
  const std::vector<std::string> unmatched = AnimatedNames(source, matches, false);
  const bool has_tracks = std::ranges::any_of(source.clips, &v1::Clip::tracks_size);
  if (has_tracks && AnimatedNames(source, matches, true).empty()) {
    std::vector<std::string> names(skeleton.nodes.size());
    std::ranges::transform(skeleton.nodes, names.begin(), &SceneNode::name);
    return BadAsset(absl::StrCat("its clips match no bone of the first file: they move ",
                                 SomeNames(unmatched), ", and the skeleton has ",
                                 SomeNames(names)));
  }
  if (source.clips.empty()) source.warnings.emplace_back("it has no clips, so it adds nothing");
  if (has_tracks && !unmatched.empty()) {
    source.warnings.push_back("left out the tracks of bones that the first file lacks: " +
                              SomeNames(unmatched));
  }

  const double factor = AlignFrames(skeleton, matches, source);
  if (const auto ratio = SizeRatio(skeleton, source, matches);
      ratio && !SameSize(*ratio / factor)) {
    source.warnings.push_back(absl::StrCat(
        "its bones are ", factor / *ratio, " times as long as the first file's, ",
        "and its position keys are used as they are; give its unit, or export it again"));
  }
  for (v1::Clip& clip : source.clips) {
    google::protobuf::RepeatedPtrField<v1::Track> tracks;
    for (v1::Track& track : *clip.mutable_tracks()) {
      if (matches[track.bone()] == kNoNode) continue;
      track.set_bone(matches[track.bone()]);
      tracks.Add(std::move(track));
    }
    clip.mutable_tracks()->Swap(&tracks);
  }
  return absl::OkStatus();
}

}  // namespace posewire
