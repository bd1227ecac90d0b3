#include "client/viewer/graph_json.h"

#include <optional>
#include <vector>

#include "client/viewer/encode.h"
#include "core/base/names.h"
#include "core/clip/skeleton.h"
#include "core/nodes/mask_weights.h"

namespace posewire::viewer {
namespace {

struct Bones {
  NameTable names;
  std::vector<int> parents;
};

Bones BonesOf(const v1::RigInfo& rig) {
  Bones bones;
  for (const v1::BoneInfo& bone : rig.bones()) {
    bones.names.Add(bone.name());
    bones.parents.push_back(bone.has_parent() ? static_cast<int>(bone.parent()) : kNoBone);
  }
  bones.names.AcceptBareBoneNames();
  return bones;
}

text::Json MaskJson(const v1::Node& node, int index, const Bones& bones) {
  const v1::MultiBlendPerBoneNode::Mask& mask = node.multi_blend_per_bone().masks(index);
  text::Json weights = text::Json::List();
  for (const double weight : MaskWeights(mask, bones.names, bones.parents)) weights.Add(weight);
  text::Json json = text::Json::Object();
  json.Set("node", node.id()).Set("index", index).Set("input", mask.input());
  if (mask.weight().has_expression()) json.Set("driver", mask.weight().expression());
  return json.Set("weights", weights);
}

void AddMasks(const google::protobuf::RepeatedPtrField<v1::Node>& nodes, const Bones& bones,
              text::Json& masks) {
  for (const v1::Node& node : nodes) {
    for (int i = 0; i < node.multi_blend_per_bone().masks_size(); ++i) {
      masks.Add(MaskJson(node, i, bones));
    }
    for (const auto& state : node.state_machine().states()) AddMasks(state.nodes(), bones, masks);
  }
}

std::optional<int> RootMotionBone(const v1::Graph& graph, const Bones& bones) {
  for (const v1::ClipNotes& clip : graph.clips()) {
    if (clip.has_root_motion()) return bones.names.Find(clip.root_motion().bone());
  }
  return std::nullopt;
}

}  // namespace

std::string GraphJson(const v1::GraphInfo& graph) {
  const Bones bones = BonesOf(graph.rig());
  text::Json masks = text::Json::List();
  AddMasks(graph.source().nodes(), bones, masks);
  const std::optional<int> root = RootMotionBone(graph.source(), bones);
  return ObjectJson({{"info", MessageJson(graph)},
                     {"masks", ValueJson(masks)},
                     {"root_motion_bone", root ? ValueJson(*root) : "null"}});
}

}  // namespace posewire::viewer
