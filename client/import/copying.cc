#include "client/import/copying.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <unordered_map>

#include "core/base/names.h"
#include "core/runtime/math/decompose.h"

namespace posewire {
namespace {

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
struct FrameChange {
  int top = kNoNode;
  // For every position key.
  double factor = 1;
  // For the keys of `top`.
  std::optional<Transform> turn;
};

FrameChange FindFrameChange(const Scene& skeleton, const Scene& source, const Matches& matches) {
  FrameChange change{TopJoint(skeleton, source, matches)};
  if (change.top == kNoNode) return change;
  const SceneNode& ours = skeleton.nodes[matches[change.top]];
  const SceneNode& theirs = source.nodes[change.top];
  const std::optional<Affine> into_ours = Inverse(RestInScene(skeleton, ours.parent));
  if (!into_ours) return change;
  const Transform frame = Decompose(*into_ours * RestInScene(source, theirs.parent));

  const double ratio = SizeRatio(skeleton, source, matches).value_or(1);
  if (!SameSize(ratio) && SameSize(ratio / frame.scale.x)) change.factor = frame.scale.x;
  if (std::abs(Dot(ours.rest.rotation, frame.rotation * theirs.rest.rotation)) >
      std::abs(Dot(ours.rest.rotation, theirs.rest.rotation)) + 0.1) {
    change.turn = {frame.position, frame.rotation};
  }
  return change;
}

// By bone: whether a clip slides it about, so that where it rests says little.
std::vector<bool> SlidingBones(const Scene& scene) {
  std::vector<bool> slides(scene.nodes.size());
  for (const v1::Clip& clip : scene.clips) {
    for (const v1::Track& track : clip.tracks()) {
      if (track.property() != v1::PROPERTY_POSITION) continue;
      const auto& values = track.keys().values();
      const int stride = values.size() / std::max(track.keys().times_size(), 1);
      const double slack = 0.02 * Length(scene.nodes[track.bone()].rest.position);
      for (int i = stride; i < values.size() && !slides[track.bone()]; ++i) {
        slides[track.bone()] = std::abs(values[i] - values[i % stride]) > slack;
      }
    }
  }
  return slides;
}

}  // namespace

Matches MatchBones(const Scene& skeleton, const Scene& source) {
  Matches matches(source.nodes.size(), kNoNode);
  MatchBy([](std::string_view name) { return std::string(name); }, skeleton, source, matches);
  MatchBy(ComposedName, skeleton, source, matches);
  MatchBy([](std::string_view name) { return ComposedName(BareBoneName(name)); }, skeleton, source,
          matches);
  return matches;
}

bool HasSameOffsets(const Scene& skeleton, const Scene& source, const Matches& matches,
                    bool humanoids) {
  const FrameChange change = FindFrameChange(skeleton, source, matches);
  const std::vector<bool> slides = SlidingBones(source);
  std::vector<bool> carries_role(matches.size());
  double longest = 0;
  double worst = 0;
  for (int bone = static_cast<int>(matches.size()) - 1; bone >= 0; --bone) {
    const SceneNode& theirs = source.nodes[bone];
    if (theirs.parent == kNoNode) continue;
    const bool counts = !humanoids || carries_role[bone] || !theirs.role.empty();
    // What is above the hips places the body, and is no part of its shape.
    if (counts && theirs.role != "hips") carries_role[theirs.parent] = true;
    if (!counts || theirs.role == "hips" || theirs.role == "root" || bone == change.top ||
        slides[bone] || matches[bone] == kNoNode || matches[theirs.parent] == kNoNode) {
      continue;
    }
    const SceneNode& ours = skeleton.nodes[matches[bone]];
    if (ours.parent != matches[theirs.parent]) return false;
    const double length = Length(ours.rest.position);
    longest = std::max(longest, length);
    worst = std::max(
        worst, Length(ours.rest.position - theirs.rest.position * change.factor) - 0.005 * length);
  }
  return worst <= 0.002 * longest;
}

void CopyTracks(const Scene& skeleton, const Matches& matches, Scene& source) {
  const FrameChange change = FindFrameChange(skeleton, source, matches);
  if (change.factor != 1 || change.turn) {
    source.notes.emplace_back(
        "moved its clips into the unit and axes of the first file's skeleton");
  }
  for (v1::Clip& clip : source.clips) {
    google::protobuf::RepeatedPtrField<v1::Track> tracks;
    for (v1::Track& track : *clip.mutable_tracks()) {
      const int bone = static_cast<int>(track.bone());
      if (matches[bone] == kNoNode) continue;
      if (track.property() == v1::PROPERTY_POSITION) ScaleKeys(change.factor, track);
      if (change.turn && bone == change.top) FoldInto(*change.turn, track);
      track.set_bone(matches[bone]);
      tracks.Add(std::move(track));
    }
    clip.mutable_tracks()->Swap(&tracks);
  }
}

}  // namespace posewire
