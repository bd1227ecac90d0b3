#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "client/import/common/bones.h"
#include "client/import/gltf/parts.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {
namespace {

constexpr std::string_view kOneWeightPath = "weights/";

v1::Property PropertyAt(const std::string& path) {
  if (path == "translation") return v1::PROPERTY_POSITION;
  if (path == "rotation") return v1::PROPERTY_ROTATION;
  return path == "scale" ? v1::PROPERTY_SCALE : v1::PROPERTY_UNSPECIFIED;
}

absl::StatusOr<v1::Interpolation> InterpolationNamed(const std::string& name) {
  if (name == "LINEAR") return v1::INTERPOLATION_LINEAR;
  if (name == "STEP") return v1::INTERPOLATION_CONSTANT;
  if (name == "CUBICSPLINE") return v1::INTERPOLATION_CUBIC;
  return BadAsset("its interpolation " + Quoted(name) + " is not LINEAR, STEP or CUBICSPLINE");
}

// Elements of the output in each key: a cubic one has two tangents beside its value.
size_t ElementsPerKey(const v1::Keys& keys) {
  return keys.interpolation() == v1::INTERPOLATION_CUBIC ? 3 : 1;
}

std::string TargetNameIn(const gltf::Json& extras, size_t target) {
  const gltf::Json& names = gltf::MemberOf(extras, "targetNames");
  if (!names.is_array() || target >= names.size() || !names[target].is_string()) return "";
  return names[target].get<std::string>();
}

// glTF has no field for a morph target's name, and exporters have found three places for it.
std::string MorphTargetName(const gltf::Model& model, int node, size_t target) {
  const auto mesh_index = static_cast<size_t>(model.nodes[node].mesh);
  if (mesh_index >= model.meshes.size()) return "";
  const gltf::Mesh& mesh = model.meshes[mesh_index];
  std::string name = TargetNameIn(mesh.extras, target);
  if (!name.empty() || mesh.primitives.empty()) return name;
  const gltf::Primitive& primitive = mesh.primitives.front();
  name = TargetNameIn(primitive.extras, target);
  if (!name.empty() || target >= primitive.targets.size()) return name;
  const auto position = primitive.targets[target].find("POSITION");
  if (position == primitive.targets[target].end()) return "";
  const auto accessor = static_cast<size_t>(position->second);
  return accessor < model.accessors.size() ? model.accessors[accessor].name : "";
}

class ClipReader {
 public:
  ClipReader(GltfData& data, Scene& scene) : data_(&data), scene_(&scene) {}

  absl::Status Read(const gltf::Animation& animation, const std::string& label) {
    clip_ = &scene_->clips.emplace_back();
    clip_->set_name(animation.name);
    tracks_.clear();
    curves_.clear();
    std::set<std::pair<int, std::string>> targets;
    bool repeated = false;
    bool elsewhere = false;
    for (size_t i = 0; i < animation.channels.size(); ++i) {
      const gltf::AnimationChannel& channel = animation.channels[i];
      if (const auto node = static_cast<size_t>(channel.target_node);
          node < scene_->nodes.size() && scene_->nodes[node].excluded) {
        elsewhere = true;
        continue;
      }
      if (const absl::Status status = ReadChannel(animation, channel); !status.ok()) {
        return BadAsset(absl::StrCat(label, ": channel ", i, ": ", status.message()));
      }
      repeated |= channel.target_node >= 0 &&
                  !targets.emplace(channel.target_node, channel.target_path).second;
    }
    if (repeated) {
      scene_->warnings.push_back(label + " has several channels for one target; the last is used");
    }
    for (auto& [target, track] : tracks_) *clip_->add_tracks() = std::move(track);
    for (auto& [target, curve] : curves_) *clip_->add_curves() = std::move(curve);
    if (elsewhere && tracks_.empty() && curves_.empty()) {
      scene_->clips.pop_back();
      scene_->notes.push_back("skipped " + label + ", which moves nothing in the default scene");
    }
    return absl::OkStatus();
  }

  // After the clips, so that the targets which they move have the first choice of names.
  absl::Status ReadDefaultWeights() {
    constexpr size_t kMostWeights = 4096;
    const gltf::Model& model = data_->model();
    size_t count = 0;
    for (int index = 0; index < std::ssize(model.nodes); ++index) {
      const gltf::Node& node = model.nodes[index];
      const auto mesh = static_cast<size_t>(node.mesh);
      if (mesh >= model.meshes.size() || scene_->nodes[index].excluded) continue;
      const std::vector<double>& weights =
          node.weights.empty() ? model.meshes[mesh].weights : node.weights;
      for (size_t target = 0; target < weights.size(); ++target) {
        if (weights[target] == 0) continue;
        if (++count > kMostWeights) return BadAsset("over 4096 morph weights have defaults");
        scene_->default_weights[CurveName(index, target)] = weights[target];
      }
    }
    return HoldDefaultWeights(scene_->default_weights, scene_->clips);
  }

  // Last, since these have no claim to a name. A further file's clips may move them.
  void NameOtherTargets() {
    constexpr size_t kMostNames = 4096;
    const gltf::Model& model = data_->model();
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
      const auto mesh = static_cast<size_t>(model.nodes[node].mesh);
      if (mesh >= model.meshes.size() || model.meshes[mesh].primitives.empty()) continue;
      const size_t count = model.meshes[mesh].primitives.front().targets.size();
      for (size_t i = 0; i < count && curve_names_.size() < kMostNames; ++i) CurveName(node, i);
    }
  }

  const GltfCurveNames& curve_names() const { return curve_names_; }

  // Channels that drive neither a node's transform nor its morph weights.
  int skipped() const { return skipped_; }

 private:
  absl::Status ReadChannel(const gltf::Animation& animation,
                           const gltf::AnimationChannel& channel) {
    const int node = channel.target_node;
    const std::string& path = channel.target_path;
    if (node < 0 && path != kOtherPointerPath) {
      ++skipped_;
      return absl::OkStatus();
    }
    POSEWIRE_RETURN_IF_ERROR(
        CheckIndex(channel.sampler, animation.samplers.size(), "sampler", "it"));
    const gltf::AnimationSampler& sampler = animation.samplers[channel.sampler];
    POSEWIRE_ASSIGN_OR_RETURN(v1::Keys keys, ReadTimes(sampler));
    const v1::Property property = PropertyAt(path);
    const bool weights = path == "weights" || path.starts_with(kOneWeightPath);
    if (keys.times().empty() || (property == v1::PROPERTY_UNSPECIFIED && !weights)) {
      ++skipped_;
      return absl::OkStatus();
    }
    POSEWIRE_RETURN_IF_ERROR(CheckIndex(node, data_->model().nodes.size(), "node", "it"));
    scene_->nodes[node].animated = true;
    return weights ? ReadCurves(node, path, sampler.output, keys)
                   : ReadTrack(node, property, sampler.output, std::move(keys));
  }

  // Also makes the clip last until they end.
  absl::StatusOr<v1::Keys> ReadTimes(const gltf::AnimationSampler& sampler) {
    POSEWIRE_ASSIGN_OR_RETURN(const auto interpolation, InterpolationNamed(sampler.interpolation));
    POSEWIRE_ASSIGN_OR_RETURN(const std::vector<double> times, data_->Read(sampler.input, 1));
    v1::Keys keys;
    keys.set_interpolation(interpolation);
    for (const double time : times) keys.add_times(static_cast<float>(time));
    if (!times.empty()) clip_->set_duration(std::max(clip_->duration(), times.back()));
    return keys;
  }

  absl::Status ReadTrack(int node, v1::Property property, int output, v1::Keys keys) {
    const int width = WidthOf(property);
    POSEWIRE_ASSIGN_OR_RETURN(const std::vector<double> values,
                              data_->Read(output, width, property == v1::PROPERTY_ROTATION));
    if (values.size() != keys.times_size() * ElementsPerKey(keys) * width) {
      return WrongCount(keys, values.size() / width);
    }
    for (const double value : values) keys.add_values(static_cast<float>(value));
    v1::Track& track = tracks_[{node, property}];
    track.set_bone(node);
    track.set_property(property);
    *track.mutable_keys() = std::move(keys);
    return absl::OkStatus();
  }

  absl::Status ReadCurves(int node, const std::string& path, int output, const v1::Keys& times) {
    size_t first = 0;
    if (path.starts_with(kOneWeightPath) &&
        !absl::SimpleAtoi(path.substr(kOneWeightPath.size()), &first)) {
      return BadAsset("it points at " + Quoted(path) + ", which is no morph weight");
    }
    POSEWIRE_ASSIGN_OR_RETURN(const std::vector<double> values, data_->Read(output, 1, true));
    const size_t elements = times.times_size() * ElementsPerKey(times);
    if (values.size() % elements != 0) return WrongCount(times, values.size());
    const size_t targets = values.size() / elements;
    for (size_t target = 0; target < targets; ++target) {
      v1::CurveTrack& curve = curves_[{node, first + target}];
      curve.set_name(CurveName(node, first + target));
      *curve.mutable_keys() = times;
      for (size_t i = 0; i < elements; ++i) {
        curve.mutable_keys()->add_values(static_cast<float>(values[i * targets + target]));
      }
    }
    return absl::OkStatus();
  }

  static absl::Status WrongCount(const v1::Keys& keys, size_t values) {
    return BadAsset(absl::StrCat("its ", keys.times_size(), " times do not go with its ", values,
                                 ElementsPerKey(keys) == 1 ? " values" : " values and tangents"));
  }

  // The same in every clip: the target's own name, after its node's if another has taken that.
  const std::string& CurveName(int node, size_t target) {
    std::string& name = curve_names_[{node, target}];
    if (!name.empty()) return name;
    const std::string own = MorphTargetName(data_->model(), node, target);
    const std::string& node_name = scene_->nodes[node].name;
    const std::string qualified =
        absl::StrCat(node_name.empty() ? absl::StrCat("node_", node) : node_name, ".",
                     own.empty() ? absl::StrCat(target) : own);
    name = TakeName(own.empty() || taken_.contains(own) ? qualified : own, taken_);
    return name;
  }

  GltfData* data_;
  Scene* scene_;
  GltfCurveNames curve_names_;
  std::unordered_set<std::string> taken_;
  int skipped_ = 0;

  // Of the clip being read, by node and then by property or morph target.
  v1::Clip* clip_ = nullptr;
  std::map<std::pair<int, v1::Property>, v1::Track> tracks_;
  std::map<std::pair<int, size_t>, v1::CurveTrack> curves_;
};

}  // namespace

absl::StatusOr<GltfCurveNames> ReadGltfClips(GltfData& data, bool name_all, Scene& scene) {
  ClipReader reader(data, scene);
  const std::vector<gltf::Animation>& animations = data.model().animations;
  for (size_t i = 0; i < animations.size(); ++i) {
    const std::string& name = animations[i].name;
    POSEWIRE_RETURN_IF_ERROR(reader.Read(
        animations[i], name.empty() ? ItemPath("animations", i) : "clip " + Quoted(name)));
  }
  if (reader.skipped() > 0) {
    scene.notes.push_back(absl::StrCat(
        "skipped the channels that drive neither a node nor a morph weight: ", reader.skipped()));
  }
  POSEWIRE_RETURN_IF_ERROR(reader.ReadDefaultWeights());
  if (name_all) reader.NameOtherTargets();
  return reader.curve_names();
}

}  // namespace posewire
