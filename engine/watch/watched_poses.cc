#include "engine/watch/watched_poses.h"

#include <algorithm>
#include <optional>
#include <set>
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

// A failure's field is given as in the watch request, whose fields have the queries' names.
absl::StatusOr<v1::QueryResult> AskOne(MessageSession& session, v1::Query query) {
  google::protobuf::RepeatedPtrField<v1::Query> queries;
  google::protobuf::RepeatedPtrField<v1::QueryResult> results;
  queries.Add(std::move(query));
  absl::Status status = session.Query(queries, &results);
  if (status.ok() && !results[0].has_error()) return std::move(results[0]);
  v1::Error error = status.ok() ? results[0].error() : ToError(status);
  const size_t dot = error.field().rfind('.');
  error.set_field(dot == std::string::npos ? "" : error.field().substr(dot + 1));
  return FromError(error);
}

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

absl::StatusOr<WatchedPoses::PoseBatches> AskForBatches(MessageSession& session,
                                                        v1::PackedPosesQuery poses) {
  v1::Query query;
  *query.mutable_packed_poses() = std::move(poses);
  POSEWIRE_ASSIGN_OR_RETURN(v1::QueryResult result, AskOne(session, std::move(query)));
  return std::move(*result.mutable_packed_poses()->mutable_batches());
}

// The batch must be of the session as it stands.
GraphHandle GraphOfBatch(const v1::PoseBatch& batch, const MessageSession& session) {
  const std::vector<GraphHandle> graphs = session.graphs();
  return *std::ranges::find(graphs, batch.graph(), &CompiledGraph::id);
}

}  // namespace

WatchedPoses::WatchedPoses(const v1::WatchRequest& request) {
  const std::set<uint64_t> characters(request.characters().begin(), request.characters().end());
  query_.mutable_characters()->Add(characters.begin(), characters.end());
  *query_.mutable_bones() = request.bones();
  query_.set_lod(request.lod());
  query_.set_space(request.space() == v1::SPACE_UNSPECIFIED ? v1::SPACE_WORLD : request.space());
  query_.set_encoding(request.encoding() == v1::ENCODING_UNSPECIFIED ? v1::ENCODING_QUANTIZED
                                                                     : request.encoding());
}

absl::Status WatchedPoses::Check(const MessageSession& session) const {
  const std::vector<GraphHandle> graphs = session.graphs();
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
  if (query_.lod().empty()) return absl::OkStatus();
  return CheckInAnyGraph(graphs, "lod", "LOD", query_.lod(), LodsOf);
}

absl::StatusOr<WatchedPoses::PoseBatches> WatchedPoses::Batches(MessageSession& session) const {
  absl::StatusOr<PoseBatches> chosen = AskForBatches(session, query_);
  if (!HasReason(chosen.status(), Reason::kNotInGraph) &&
      !HasReason(chosen.status(), Reason::kUnknownName)) {
    return chosen;
  }
  // Whole poses say who has which graph, and are the answer for a graph without the LOD.
  v1::PackedPosesQuery whole = query_;
  whole.clear_bones();
  whole.clear_lod();
  POSEWIRE_ASSIGN_OR_RETURN(PoseBatches batches, AskForBatches(session, std::move(whole)));
  for (v1::PoseBatch& batch : batches) {
    v1::PackedPosesQuery own = QueryFor(batch, *GraphOfBatch(batch, session));
    if (own.bones().empty() && own.lod().empty()) continue;
    POSEWIRE_ASSIGN_OR_RETURN(PoseBatches one, AskForBatches(session, std::move(own)));
    batch = std::move(one[0]);
  }
  return batches;
}

absl::StatusOr<v1::PoseLayout> WatchedPoses::LayoutOf(const v1::PoseBatch& batch,
                                                      MessageSession& session) const {
  const GraphHandle graph = GraphOfBatch(batch, session);
  const v1::PackedPosesQuery own = QueryFor(batch, *graph);
  // A plain pose of the same bones has their names.
  v1::Query query;
  query.mutable_pose()->set_character(batch.characters(0));
  query.mutable_pose()->set_lod(own.lod());
  *query.mutable_pose()->mutable_bones() = own.bones();
  POSEWIRE_ASSIGN_OR_RETURN(const v1::QueryResult result, AskOne(session, std::move(query)));

  v1::PoseLayout layout;
  layout.set_graph(graph->id());
  layout.set_rig(graph->rig_id);
  for (const v1::NamedTransform& bone : result.pose().bones()) {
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
