#include "client/viewer/graph_json.h"

#include <optional>
#include <vector>

#include "client/viewer/encode.h"
#include "core/base/names.h"
#include "core/compiler/nodes/mask_weights.h"
#include "core/runtime/clip/skeleton.h"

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
  text::Json json = {{"node", node.id()},
                     {"index", index},
                     {"input", mask.input()},
                     {"weights", MaskWeights(mask, bones.names, bones.parents)}};
  if (mask.weight().has_expression()) json["driver"] = mask.weight().expression();
  return json;
}

void AddMasks(const google::protobuf::RepeatedPtrField<v1::Node>& nodes, const Bones& bones,
              text::Json& masks) {
  for (const v1::Node& node : nodes) {
    for (int i = 0; i < node.multi_blend_per_bone().masks_size(); ++i) {
      masks.push_back(MaskJson(node, i, bones));
    }
    for (const auto& state : node.state_machine().states()) AddMasks(state.nodes(), bones, masks);
  }
}

std::optional<int> RootMotionBone(const v1::Graph& graph, const Bones& bones) {
  for (const v1::ClipNotes& clip : graph.clips()) {
    if (clip.has_root_motion()) return FindName(bones.names, clip.root_motion().bone());
  }
  return std::nullopt;
}

}  // namespace

text::Json GraphJson(const v1::GraphInfo& graph) {
  const Bones bones = BonesOf(graph.rig());
  text::Json masks = text::Json::array();
  AddMasks(graph.source().nodes(), bones, masks);
  const std::optional<int> root = RootMotionBone(graph.source(), bones);
  return {{"info", MessageJson(graph)},
          {"masks", masks},
          {"root_motion_bone", root ? text::Json(*root) : text::Json()}};
}

}  // namespace posewire::viewer
