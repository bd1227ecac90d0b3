#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <unordered_set>

#include "absl/strings/str_cat.h"
#include "client/import/assimp/file.h"
#include "client/import/assimp/types.h"
#include "client/import/common/bones.h"
#include "core/base/messages.h"
#include "core/base/names.h"
#include "core/runtime/math/time.h"

namespace posewire {
namespace {

// A node's channels by helper part; its own, if it has one, is under "".
using NodeChannels = std::map<std::string, const aiNodeAnim*>;

// Around a pivot a node moves on an arc, which needs keys this many seconds apart.
constexpr double kArcStep = 1.0 / 60;

double TicksPerSecond(const aiAnimation& animation) {
  return animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : 1;
}

std::map<int, NodeChannels> ChannelsByNode(const AssimpFile& file, const aiAnimation& animation) {
  std::map<int, NodeChannels> channels;
  for (const aiNodeAnim* channel : std::span(animation.mChannels, animation.mNumChannels)) {
    const std::string name = channel->mNodeName.C_Str();
    const size_t mark = name.find(kHelperMark);
    const auto node = file.node_named.find(name.substr(0, mark));
    if (node == file.node_named.end()) continue;
    const std::string part =
        mark == std::string::npos ? "" : name.substr(mark + kHelperMark.size());
    channels[node->second].emplace(part, channel);
  }
  return channels;
}

// Calls `visit` with the channel's position keys, then its rotation and its scale keys.
template <typename Visit>
void ForEachKeyList(const aiNodeAnim& channel, const Visit& visit) {
  visit(std::span(channel.mPositionKeys, channel.mNumPositionKeys));
  visit(std::span(channel.mRotationKeys, channel.mNumRotationKeys));
  visit(std::span(channel.mScalingKeys, channel.mNumScalingKeys));
}

Vec3 Between(const Vec3& a, const Vec3& b, double t) { return Lerp(a, b, t); }
Quat Between(const Quat& a, const Quat& b, double t) { return Slerp(a, b, t); }

template <typename Key, typename Value>
Value ValueAt(const Key* keys, unsigned count, double tick, const Value& otherwise) {
  if (count == 0) return otherwise;
  const Key* next = std::upper_bound(keys, keys + count, tick,
                                     [](double time, const Key& key) { return time < key.mTime; });
  if (next == keys) return FromAssimp(next->mValue);
  const Key* last = next - 1;
  if (next == keys + count || last->mTime == tick) return FromAssimp(last->mValue);
  return Between(FromAssimp(last->mValue), FromAssimp(next->mValue),
                 (tick - last->mTime) / (next->mTime - last->mTime));
}

Transform ChannelAt(const aiNodeAnim& channel, double tick, const Transform& rest) {
  return {ValueAt(channel.mPositionKeys, channel.mNumPositionKeys, tick, rest.position),
          ValueAt(channel.mRotationKeys, channel.mNumRotationKeys, tick, rest.rotation),
          ValueAt(channel.mScalingKeys, channel.mNumScalingKeys, tick, rest.scale)};
}

// The same matrix with the signs of `scale` where it can have them: flipping two axes is a half
// turn about the third. Without this a mirrored bone would collapse when blended with its rest.
Transform WithSignsOf(const Vec3& scale, const Transform& t) {
  const Vec3 product = scale * t.scale;
  const Vec3 flip{product.x < 0 ? -1.0 : 1.0, product.y < 0 ? -1.0 : 1.0,
                  product.z < 0 ? -1.0 : 1.0};
  if (flip.x + flip.y + flip.z != -1) return t;
  const Vec3 axis = (flip + kUnitScale) / 2;
  return {t.position, t.rotation * Quat{axis.x, axis.y, axis.z, 0}, t.scale * flip};
}

Transform NodeAt(const AssimpNode& node, const Transform& rest, const NodeChannels& channels,
                 double tick) {
  if (const auto own = channels.find(""); own != channels.end()) {
    // Such a channel stands for the whole chain, but has the post-rotation the wrong way round.
    Transform whole = WithSignsOf(rest.scale, ChannelAt(*own->second, tick, rest));
    if (const auto post = node.helpers.find("PostRotation"); post != node.helpers.end()) {
      whole.rotation = whole.rotation * post->second.rotation * post->second.rotation;
    }
    return whole;
  }
  std::map<std::string, Transform> parts = node.helpers;
  for (const auto& [part, channel] : channels) parts[part] = ChannelAt(*channel, tick, parts[part]);
  return ComposeHelpers(parts);
}

// The ticks, within the clip, at which the node needs a key.
std::vector<double> KeyTicks(const NodeChannels& channels, const aiAnimation& animation) {
  std::set<double> keyed;
  for (const auto& [part, channel] : channels) {
    ForEachKeyList(*channel, [&](auto keys) {
      for (const auto& key : keys) {
        if (std::isfinite(key.mTime)) keyed.insert(std::clamp(key.mTime, 0.0, animation.mDuration));
      }
    });
  }
  const double step =
      channels.contains("Rotation") ? kArcStep * TicksPerSecond(animation) : INFINITY;
  std::vector<double> ticks;
  for (const double tick : keyed) {
    const double last = ticks.empty() ? tick : ticks.back();
    const int pieces = static_cast<int>(std::round((tick - last) / step));
    for (int i = 1; i < pieces; ++i) ticks.push_back(last + (tick - last) * i / pieces);
    ticks.push_back(tick);
  }
  return ticks;
}

void AddKey(double seconds, std::initializer_list<double> values, v1::Keys& keys) {
  keys.set_interpolation(v1::INTERPOLATION_LINEAR);
  keys.add_times(static_cast<float>(seconds));
  for (const double value : values) keys.add_values(static_cast<float>(value));
}

// A track that never changes keeps one key.
void AddTrack(int node, v1::Property property, v1::Keys keys, v1::Clip& clip) {
  if (keys.times().empty()) return;
  const int width = WidthOf(property);
  if (std::equal(keys.values().begin() + width, keys.values().end(), keys.values().begin())) {
    keys.mutable_times()->Truncate(1);
    keys.mutable_values()->Truncate(width);
  }
  v1::Track& track = *clip.add_tracks();
  track.set_bone(node);
  track.set_property(property);
  *track.mutable_keys() = std::move(keys);
}

void AddTracks(const aiAnimation& animation, AssimpFile& file, v1::Clip& clip) {
  for (const auto& [node, channels] : ChannelsByNode(file, animation)) {
    v1::Keys positions;
    v1::Keys rotations;
    v1::Keys scales;
    for (const double tick : KeyTicks(channels, animation)) {
      const auto [p, q, s] = NodeAt(file.nodes[node], file.scene.nodes[node].rest, channels, tick);
      const double seconds = tick / TicksPerSecond(animation);
      AddKey(seconds, {p.x, p.y, p.z}, positions);
      AddKey(seconds, {q.x, q.y, q.z, q.w}, rotations);
      AddKey(seconds, {s.x, s.y, s.z}, scales);
    }
    AddTrack(node, v1::PROPERTY_POSITION, std::move(positions), clip);
    AddTrack(node, v1::PROPERTY_ROTATION, std::move(rotations), clip);
    AddTrack(node, v1::PROPERTY_SCALE, std::move(scales), clip);
    file.scene.nodes[node].animated = true;
  }
}

// A morph channel is named `<node>` or `<node>*<mesh>`.
std::string MorphCurveName(const AssimpFile& file, const std::string& channel, unsigned target) {
  const std::string node_name = channel.substr(0, channel.rfind('*'));
  const auto node = file.node_named.find(node_name);
  if (node != file.node_named.end() && file.nodes[node->second].source->mNumMeshes > 0) {
    const aiMesh& mesh = *file.source->mMeshes[file.nodes[node->second].source->mMeshes[0]];
    if (target < mesh.mNumAnimMeshes && mesh.mAnimMeshes[target]->mName.length > 0) {
      const std::string name = mesh.mAnimMeshes[target]->mName.C_Str();
      return name.substr(name.rfind('.') + 1);
    }
  }
  return absl::StrCat(node_name, ".", target);
}

void AddCurves(const aiAnimation& animation, const AssimpFile& file, v1::Clip& clip) {
  std::unordered_set<std::string> taken;
  for (const aiMeshMorphAnim* channel :
       std::span(animation.mMorphMeshChannels, animation.mNumMorphMeshChannels)) {
    std::map<unsigned, v1::Keys> targets;
    for (const aiMeshMorphKey& key : std::span(channel->mKeys, channel->mNumKeys)) {
      for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i) {
        AddKey(key.mTime / TicksPerSecond(animation), {key.mWeights[i]}, targets[key.mValues[i]]);
      }
    }
    for (auto& [target, keys] : targets) {
      v1::CurveTrack& curve = *clip.add_curves();
      curve.set_name(TakeName(MorphCurveName(file, channel->mName.C_Str(), target), taken));
      *curve.mutable_keys() = std::move(keys);
    }
  }
}

bool Differ(const Vec3& a, const Vec3& b) { return Length(a - b) > 1e-4 * (1 + Length(a)); }
bool Differ(const Quat& a, const Quat& b) { return std::abs(Dot(a, b)) < 1 - 1e-6; }

}  // namespace

absl::Status ReadAssimpClips(AssimpFile& file) {
  for (const aiAnimation* animation :
       std::span(file.source->mAnimations, file.source->mNumAnimations)) {
    v1::Clip& clip = file.scene.clips.emplace_back();
    clip.set_name(animation->mName.C_Str());
    // assimp's duration is negative when no key falls within the take.
    if (animation->mDuration < 0) continue;
    const double seconds = animation->mDuration / TicksPerSecond(*animation);
    if (!(seconds <= kLongestSeconds)) {
      return BadAsset(absl::StrCat("clip ", Quoted(clip.name()), ": it lasts ", NumberText(seconds),
                                   " s; a clip may last up to 3600 s"));
    }
    clip.set_duration(static_cast<float>(seconds));
    AddTracks(*animation, file, clip);
    AddCurves(*animation, file, clip);
  }
  return absl::OkStatus();
}

std::vector<std::string> SparselyKeyed(const AssimpFile& file, size_t clip, double gap) {
  const aiAnimation& animation = *file.source->mAnimations[clip];
  std::vector<std::string> names;
  for (const auto& [node, channels] : ChannelsByNode(file, animation)) {
    bool sparse = false;
    for (const auto& [part, channel] : channels) {
      ForEachKeyList(*channel, [&](auto keys) {
        for (size_t i = 1; i < keys.size(); ++i) {
          sparse |= keys[i].mTime - keys[i - 1].mTime > gap * TicksPerSecond(animation) &&
                    Differ(FromAssimp(keys[i].mValue), FromAssimp(keys[i - 1].mValue));
        }
      });
    }
    if (sparse) names.push_back(file.scene.nodes[node].name);
  }
  return names;
}

}  // namespace posewire
