#include "server/engine/watch_feed.h"

#include <algorithm>
#include <iterator>
#include <unordered_map>
#include <utility>

#include "core/base/names.h"
#include "core/base/refusals.h"
#include "core/base/status.h"
#include "server/library/source.h"

namespace posewire {
namespace {

size_t EventCount(const v1::WatchedStep& step) {
  return step.events_size() + step.failed_commands_size();
}

// A failure's field is given as in the watch request, whose fields have the queries' names.
absl::StatusOr<v1::QueryResult> AskOne(Session& session, v1::Query query) {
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

const NameTable& BonesOf(const CompiledGraph& graph) { return graph.rig().bone_names(); }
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

}  // namespace

WatchFeed::WatchFeed(const v1::WatchRequest& request) {
  const std::set<uint64_t> characters(request.characters().begin(), request.characters().end());
  query_.mutable_characters()->Add(characters.begin(), characters.end());
  *query_.mutable_bones() = request.bones();
  query_.set_lod(request.lod());
  query_.set_space(request.space() == v1::SPACE_UNSPECIFIED ? v1::SPACE_WORLD : request.space());
  query_.set_encoding(request.encoding() == v1::ENCODING_UNSPECIFIED ? v1::ENCODING_QUANTIZED
                                                                     : request.encoding());
}

absl::Status WatchFeed::Check(const Session& session) const {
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

void WatchFeed::NoteStep(const std::shared_ptr<const v1::WatchedStep>& step,
                         uint64_t dropped_events) {
  ++steps_;
  missed_events_ += dropped_events;
  if (step == nullptr) return;
  auto kept = query_.characters().empty() ? step : OfInterest(*step);
  if (EventCount(*kept) == 0) return;
  backlog_events_ += EventCount(*kept);
  backlog_.push_back(std::move(kept));
  while (backlog_events_ > kMaxBacklog && backlog_.size() > 1) {
    missed_events_ += EventCount(*backlog_.front());
    backlog_events_ -= EventCount(*backlog_.front());
    backlog_.pop_front();
  }
}

void WatchFeed::NoteRewind(uint64_t tick) {
  rewound_to_ = std::min(tick, rewound_to_.value_or(tick));
  while (!backlog_.empty() && backlog_.back()->tick() > tick) {
    backlog_events_ -= EventCount(*backlog_.back());
    backlog_.pop_back();
  }
}

absl::Status WatchFeed::Compose(Session& session, v1::WatchResponse* update) {
  v1::Query query;
  *query.mutable_packed_poses() = query_;
  POSEWIRE_ASSIGN_OR_RETURN(v1::QueryResult result, AskOne(session, std::move(query)));
  update->set_tick(session.tick());
  update->set_sequence(session.sequence());
  update->set_seconds(session.seconds());
  *update->mutable_poses() = std::move(*result.mutable_packed_poses()->mutable_batches());

  std::set<std::string> graphs;
  for (const v1::PoseBatch& batch : update->poses()) {
    graphs.insert(batch.graph());
    if (!graphs_.contains(batch.graph())) {
      POSEWIRE_RETURN_IF_ERROR(AddLayout(session, batch, update));
    }
  }
  graphs_ = std::move(graphs);
  AddComingsAndGoings(update);
  AddBacklog(update);
  return absl::OkStatus();
}

std::shared_ptr<const v1::WatchedStep> WatchFeed::OfInterest(const v1::WatchedStep& step) const {
  const auto watched = [this](uint64_t character) {
    return std::binary_search(query_.characters().begin(), query_.characters().end(), character);
  };
  auto kept = std::make_shared<v1::WatchedStep>();
  kept->set_tick(step.tick());
  for (const v1::Event& event : step.events()) {
    if (watched(event.character())) *kept->add_events() = event;
  }
  for (const v1::FailedCommand& failed : step.failed_commands()) {
    if (watched(failed.command().character())) *kept->add_failed_commands() = failed;
  }
  return kept;
}

absl::Status WatchFeed::AddLayout(Session& session, const v1::PoseBatch& batch,
                                  v1::WatchResponse* update) const {
  // A plain pose of the same bones has their names.
  v1::Query query;
  query.mutable_pose()->set_character(batch.characters(0));
  query.mutable_pose()->set_lod(query_.lod());
  *query.mutable_pose()->mutable_bones() = query_.bones();
  POSEWIRE_ASSIGN_OR_RETURN(const v1::QueryResult result, AskOne(session, std::move(query)));

  v1::PoseLayout* layout = update->add_layouts();
  layout->set_graph(batch.graph());
  for (const v1::NamedTransform& bone : result.pose().bones()) {
    layout->add_bones()->set_name(bone.name());
  }
  for (const GraphHandle& graph : session.graphs()) {
    if (graph->id() != batch.graph()) continue;
    layout->set_rig(graph->rig().id());
    LinkParents(*SourceOf(graph).rig, layout);
  }
  return absl::OkStatus();
}

void WatchFeed::AddComingsAndGoings(v1::WatchResponse* update) {
  std::vector<uint64_t> present;
  for (const v1::PoseBatch& batch : update->poses()) {
    present.insert(present.end(), batch.characters().begin(), batch.characters().end());
  }
  std::ranges::sort(present);
  using google::protobuf::RepeatedFieldBackInserter;
  std::set_difference(present.begin(), present.end(), present_.begin(), present_.end(),
                      RepeatedFieldBackInserter(update->mutable_entered()));
  std::set_difference(present_.begin(), present_.end(), present.begin(), present.end(),
                      RepeatedFieldBackInserter(update->mutable_left()));
  present_ = std::move(present);
}

void WatchFeed::AddBacklog(v1::WatchResponse* update) {
  for (const auto& step : backlog_) *update->add_steps() = *step;
  update->set_skipped_steps(std::max<uint64_t>(steps_, 1) - 1);
  update->set_missed_events(missed_events_);
  if (rewound_to_) update->set_rewound_to(*rewound_to_);
  backlog_.clear();
  backlog_events_ = 0;
  steps_ = 0;
  missed_events_ = 0;
  rewound_to_.reset();
}

}  // namespace posewire
