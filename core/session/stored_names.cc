#include "core/session/stored_names.h"

#include <algorithm>

#include "core/base/messages.h"
#include "core/session/capture_order.h"

namespace posewire {
namespace {

absl::Status FindFields(std::string_view list,
                        const google::protobuf::RepeatedPtrField<storage::v1::FieldName>& names,
                        const FieldList& fields, std::vector<uint32_t>& indices) {
  for (const storage::v1::FieldName& name : names) {
    const std::optional<uint32_t> index = fields.Find({name.node(), name.field()});
    if (!index || fields[*index].is_number != name.is_number()) {
      return Damaged(ItemPath(list, indices.size()), "the graph has no such field " +
                                                         Quoted(name.field()) + " of node " +
                                                         Quoted(name.node()));
    }
    indices.push_back(*index);
  }
  return absl::OkStatus();
}

absl::Status FindNames(const storage::v1::GraphNames& names, StoredGraph& stored) {
  const CompiledGraph& graph = *stored.graph;
  POSEWIRE_RETURN_IF_ERROR(
      FindFields("fields", names.fields(), graph.layout.values, stored.values));
  POSEWIRE_RETURN_IF_ERROR(FindFields("capture_slots", names.capture_slots(), graph.layout.captures,
                                      stored.capture_slots));
  const auto tables = SubjectTables(graph);
  for (const std::string_view subject : names.subjects()) {
    const size_t kind =
        std::ranges::find_if(kSubjectPrefixes,
                             [&](std::string_view p) { return subject.starts_with(p); }) -
        kSubjectPrefixes.begin();
    const std::optional<int> index =
        kind < tables.size() ? tables[kind]->Find(subject.substr(kSubjectPrefixes[kind].size()))
                             : std::nullopt;
    if (!index)
      return Damaged(ItemPath("subjects", stored.subjects.size()),
                     "the graph has no " + Quoted(subject));
    stored.subjects.emplace_back(static_cast<SubjectKind>(kind), *index);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Damaged(std::string_view field, std::string_view message) {
  return Failure(absl::StatusCode::kInvalidArgument, "INVALID_SNAPSHOT", field, message);
}

absl::Status CheckStored(std::string_view field, double number, double least, double most) {
  const absl::Status status = CheckRange(field, number, least, most);
  return status.ok() ? status : Damaged(field, ToError(status).message());
}

absl::StatusOr<int> StoredGraph::FindSubject(uint32_t number, SubjectKind kind) const {
  if (number >= subjects.size() || subjects[number].first != kind) {
    return Damaged("", "refers to something that the graph does not have");
  }
  return subjects[number].second;
}

absl::StatusOr<StoredNames> StoredNames::Load(const storage::v1::SessionState& state,
                                              std::span<const GraphHandle> graphs,
                                              CapturePool& pool) {
  StoredNames names;
  for (int i = 0; i < state.graphs_size(); ++i) {
    names.graphs_.push_back({graphs[i]});
    POSEWIRE_RETURN_IF_ERROR(
        Within(ItemPath("graphs", i), FindNames(state.graphs(i), names.graphs_.back())));
  }
  for (int i = 0; i < state.captures_size(); ++i) {
    POSEWIRE_RETURN_IF_ERROR(
        Within(ItemPath("captures", i), names.AddCapture(state.captures(i), pool)));
  }
  return names;
}

absl::StatusOr<const StoredGraph*> StoredNames::FindGraph(uint32_t number) const {
  if (number >= graphs_.size()) return Damaged("graph", "is not one of the state's graphs");
  return &graphs_[number];
}

absl::StatusOr<CaptureHandle> StoredNames::FindCapture(uint32_t number,
                                                       const StoredGraph& user) const {
  if (number >= captures_.size() || captures_[number].second != user.graph.get()) {
    return Damaged("", "refers to a capture that is missing, or that belongs to another graph");
  }
  return captures_[number].first;
}

absl::Status StoredNames::AddCapture(const storage::v1::Capture& stored, CapturePool& pool) {
  POSEWIRE_ASSIGN_OR_RETURN(const StoredGraph* owner, FindGraph(stored.graph()));
  const PoseAssets& assets = owner->graph->poses;
  if (stored.bones_size() != assets.layout.size() * kComponents ||
      stored.curves_size() != assets.curve_count) {
    return Damaged("", "does not have the size of its graph's poses");
  }
  if (!std::ranges::all_of(stored.bones(), [](float value) { return std::isfinite(value); }) ||
      std::ranges::any_of(stored.curves(), [](float value) { return std::isinf(value); })) {
    return Damaged("", "holds a number that is not finite");
  }
  const std::shared_ptr<Capture> capture = pool.Acquire(assets);
  SetBonesFromRigOrder(assets, {stored.bones().data(), static_cast<size_t>(stored.bones_size())},
                       *capture);
  capture->curves.assign(stored.curves().begin(), stored.curves().end());
  Seal(assets, *capture);
  captures_.emplace_back(capture, owner->graph.get());
  return absl::OkStatus();
}

}  // namespace posewire
