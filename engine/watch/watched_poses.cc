#include "engine/watch/watched_poses.h"

#include <algorithm>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/base/names.h"
#include "core/base/outcome.h"
#include "core/base/refusals.h"
#include "core/base/status.h"
#include "engine/library/source.h"

namespace posewire {
namespace {

// Fails unless one of the graphs has the name in the table that `table_of` gives.
template <typename TableOf>
absl::Status CheckInAnyGraph(const std::vector<GraphHandle>& graphs, const std::string& field,
                             const char* noun, const std::string& name, TableOf table_of) {
  for (const GraphHandle& graph : graphs) {
    if (table_of(*graph).Find(name)) return absl::OkStatus();
  }
  return RefuseName(field, noun, name, table_of(*graphs.front()));
}

const NameTable& BonesOf(const CompiledGraph& graph) { return graph.bone_names; }
const NameTable& LodsOf(const CompiledGraph& graph) { return graph.lod_names; }

// Links each bone to its nearest ancestor among them.
void LinkParents(const RigSource& rig, v1::PoseLayout* layout) {
  const auto& all = rig.info.bones();
  std::unordered_map<std::string, int> places;
  for (int i = 0; i < layout->bones_size(); ++i) places.emplace(layout->bones(i).name(), i);
  for (v1::BoneInfo& bone : *layout->mutable_bones()) {
    const std::optional<int> index = rig.rig->bone_names().Find(bone.name());
    if (!index) continue;
    for (const v1::BoneInfo* above = &all[*index]; above->has_parent() && !bone.has_parent();) {
      above = &all[static_cast<int>(above->parent())];
      if (places.contains(above->name())) bone.set_parent(places[above->name()]);
    }
  }
}

absl::StatusOr<WatchedPoses::PoseBatches> AskForBatches(SharedView& view,
                                                        v1::PackedPosesQuery poses) {
  v1::Query query;
  *query.mutable_packed_poses() = std::move(poses);
  POSEWIRE_ASSIGN_OR_RETURN(const SharedView::Answer answer, view.Ask(query));
  return answer->packed_poses().batches();
}

// The batch must be one of the view's.
GraphHandle GraphOfBatch(const v1::PoseBatch& batch, const SharedView& view) {
  return *std::ranges::find(view.graphs(), batch.graph(), &CompiledGraph::id);
}

}  // namespace

WatchedPoses::WatchedPoses(const v1::WatchRequest& request) {
  *query_.mutable_bones() = request.bones();
  query_.set_lod(request.lod());
  query_.set_space(request.space() == v1::SPACE_UNSPECIFIED ? v1::SPACE_WORLD : request.space());
  query_.set_encoding(request.encoding() == v1::ENCODING_UNSPECIFIED ? v1::ENCODING_QUANTIZED
                                                                     : request.encoding());
}

absl::Status WatchedPoses::Check(const std::vector<GraphHandle>& graphs) const {
  // Repeats would multiply the work of every tick.
  int bones = 0;
  for (const GraphHandle& graph : graphs) bones += BonesOf(*graph).size();
  if (query_.bones_size() > bones) {
    return InvalidField("bones", "names more bones than the session's rigs have");
  }
  for (int i = 0; i < query_.bones_size(); ++i) {
    POSEWIRE_RETURN_IF_ERROR(
        CheckInAnyGraph(graphs, ItemPath("bones", i), "bone", query_.bones(i), BonesOf));
  }
  if (!v1::Space_IsValid(query_.space())) {
    return InvalidField("space", "must be local, model or world");
  }
  if (!v1::Encoding_IsValid(query_.encoding())) {
    return InvalidField("encoding", "is unknown to this version of Posewire");
  }
  if (query_.lod().empty()) return absl::OkStatus();
  if (!query_.bones().empty()) return InvalidField("lod", "cannot be given together with `bones`");
  return CheckInAnyGraph(graphs, "lod", "LOD", query_.lod(), LodsOf);
}

absl::StatusOr<WatchedPoses::PoseBatches> WatchedPoses::Batches(
    SharedView& view, const std::vector<uint64_t>& characters) const {
  if (characters.empty()) return PoseBatches();
  v1::PackedPosesQuery query = query_;
  query.mutable_characters()->Add(characters.begin(), characters.end());
  absl::StatusOr<PoseBatches> chosen = AskForBatches(view, query);
  if (!HasReason(chosen.status(), Reason::kNotInGraph) &&
      !HasReason(chosen.status(), Reason::kUnknownName)) {
    return chosen;
  }
  // Whole poses say who has which graph, and are the answer for a graph without the LOD.
  query.clear_bones();
  query.clear_lod();
  POSEWIRE_ASSIGN_OR_RETURN(PoseBatches batches, AskForBatches(view, std::move(query)));
  for (v1::PoseBatch& batch : batches) {
    v1::PackedPosesQuery own = QueryFor(batch, *GraphOfBatch(batch, view));
    if (own.bones().empty() && own.lod().empty()) continue;
    POSEWIRE_ASSIGN_OR_RETURN(PoseBatches one, AskForBatches(view, std::move(own)));
    batch = std::move(one[0]);
  }
  return batches;
}

absl::StatusOr<v1::PoseLayout> WatchedPoses::LayoutOf(const v1::PoseBatch& batch,
                                                      SharedView& view) const {
  const GraphHandle graph = GraphOfBatch(batch, view);
  const v1::PackedPosesQuery own = QueryFor(batch, *graph);
  // A plain pose of the same bones has their names.
  v1::Query query;
  query.mutable_pose()->set_character(batch.characters(0));
  query.mutable_pose()->set_lod(own.lod());
  *query.mutable_pose()->mutable_bones() = own.bones();
  POSEWIRE_ASSIGN_OR_RETURN(const SharedView::Answer answer, view.Ask(query));

  v1::PoseLayout layout;
  layout.set_graph(graph->id());
  layout.set_rig(graph->rig_id);
  for (const v1::NamedTransform& bone : answer->pose().bones()) {
    layout.add_bones()->set_name(bone.name());
  }
  LinkParents(*SourceOf(graph).rig, &layout);
  return layout;
}

v1::PackedPosesQuery WatchedPoses::QueryFor(const v1::PoseBatch& batch,
                                            const CompiledGraph& graph) const {
  v1::PackedPosesQuery own = query_;
  *own.mutable_characters() = batch.characters();
  if (!LodsOf(graph).Find(own.lod())) own.clear_lod();
  own.clear_bones();
  for (const std::string& bone : query_.bones()) {
    if (FindName(BonesOf(graph), bone)) own.add_bones(bone);
  }
  if (own.bones().empty() && !query_.bones().empty()) own.add_bones(BonesOf(graph)[0]);
  return own;
}

}  // namespace posewire
