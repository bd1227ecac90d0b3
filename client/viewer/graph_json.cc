#include "client/viewer/graph_json.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "client/viewer/encode.h"
#include "core/base/names.h"
#include "core/base/refusals.h"
#include "core/compiler/nodes/mask_weights.h"
#include "core/runtime/bundle/bundle.h"
#include "core/runtime/clip/skeleton.h"

namespace posewire::viewer {
namespace {

struct Bones {
  NameTable names;
  std::vector<int> parents;
};

Bones BonesOf(const KnownGraph& graph) {
  Bones bones{graph.compiled->bone_names};
  for (const v1::BoneInfo& bone : graph.info.rig().bones()) {
    bones.parents.push_back(bone.has_parent() ? static_cast<int>(bone.parent()) : kNoBone);
  }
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

absl::StatusOr<KnownGraph> FetchGraph(Client& engine, const std::string& id,
                                      std::string_view bundle) {
  v1::GetGraphRequest request;
  request.set_graph(id);
  request.set_want_source(true);
  request.set_want_bundle(bundle.empty());
  KnownGraph graph;
  POSEWIRE_ASSIGN_OR_RETURN(graph.info, engine.GetGraph(request));
  POSEWIRE_ASSIGN_OR_RETURN(graph.compiled,
                            ToStatusOr(LoadBundle(bundle.empty() ? graph.info.bundle() : bundle)));
  // Clearing it would keep its memory.
  std::string().swap(*graph.info.mutable_bundle());
  return graph;
}

absl::Status UnknownGraph(const std::string& id) {
  return Failure(Reason::kGraphNotFound, "graph", "the viewer does not have " + Quoted(id));
}

text::Json GraphJson(const KnownGraph& graph) {
  const Bones bones = BonesOf(graph);
  const CompiledGraph& compiled = *graph.compiled;
  text::Json masks = text::Json::array();
  AddMasks(graph.info.source().nodes(), bones, masks);
  std::vector<std::string> roles(bones.parents.size());
  for (int bone = 0; bone < std::ssize(roles); ++bone) roles[bone] = bones.names.role(bone);
  const std::optional<int> root = RootMotionBone(graph.info.source(), bones);
  std::vector<int> socket_bones(compiled.sockets.size());
  std::ranges::transform(compiled.sockets, socket_bones.begin(), &Socket::bone);
  return {{"info", MessageJson(graph.info)},
          {"masks", masks},
          {"roles", roles},
          {"hitbox_bones", compiled.hitbox_bones},
          {"socket_bones", socket_bones},
          {"root_motion_bone", root ? text::Json(*root) : text::Json()}};
}

}  // namespace posewire::viewer
