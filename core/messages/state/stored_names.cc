#include "core/messages/state/stored_names.h"

#include <algorithm>
#include <cmath>

#include "core/base/names.h"
#include "core/base/status.h"
#include "core/messages/state/stored_checks.h"
#include "core/runtime/codec/capture_codec.h"
#include "core/runtime/session/capture_order.h"

namespace posewire {

Renumbering::Renumbering(std::string_view noun,
                         const google::protobuf::RepeatedPtrField<std::string>& names,
                         const NameTable& table)
    : noun_(noun), names_(&names) {
  for (const std::string& name : names) indices_.push_back(table.Find(name));
}

absl::StatusOr<int> Renumbering::Find(uint32_t number) const {
  if (number >= indices_.size()) {
    return Damaged("", "refers to a " + std::string(noun_) + " that is not listed");
  }
  if (const std::optional<int> index = indices_[number]) return *index;
  return Damaged("", "the graph has no " + std::string(noun_) + " " +
                         Quoted(names_->Get(static_cast<int>(number))));
}

StoredGraph::StoredGraph(GraphHandle compiled, const storage::v1::GraphNames& stored)
    : graph(std::move(compiled)),
      names(&stored),
      clips("clip", stored.clips(), graph->clip_names),
      masks("mask", stored.masks(), graph->mask_names),
      controls("control", stored.controls(), graph->control_names),
      windows("window", stored.windows(), graph->window_names),
      curves("curve", stored.curves(), graph->curve_names),
      hitboxes("hitbox", stored.hitboxes(), graph->hitbox_names) {
  for (const storage::v1::GraphNames::Field& field : stored.fields()) {
    values.push_back(graph->layout.values.Find({field.node(), field.name()}));
  }
  for (const storage::v1::GraphNames::CaptureSlot& slot : stored.capture_slots()) {
    capture_slots.push_back(graph->layout.captures.Find({slot.node(), slot.name()}));
  }
}

absl::StatusOr<StoredNames> StoredNames::Load(const storage::v1::SessionState& state,
                                              std::span<const GraphHandle> graphs,
                                              CaptureMaker& maker) {
  StoredNames names;
  for (int i = 0; i < state.graphs_size(); ++i) {
    names.graphs_.emplace_back(graphs[i], state.graphs(i));
  }
  for (const std::string& name : state.montage_fields()) {
    if (!names.montage_fields_.Add(name)) {
      return Damaged("montage_fields", "has " + Quoted(name) + " twice");
    }
  }
  for (int i = 0; i < state.captures_size(); ++i) {
    POSEWIRE_RETURN_IF_ERROR(
        Within(ItemPath("captures", i), names.AddCapture(state.captures(i), maker)));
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

absl::Status StoredNames::AddCapture(const storage::v1::Capture& stored, CaptureMaker& maker) {
  POSEWIRE_ASSIGN_OR_RETURN(const StoredGraph* owner, FindGraph(stored.graph()));
  const PoseAssets& assets = owner->graph->poses;
  if (stored.bones_size() != assets.layout.size() * kComponents ||
      stored.curves_size() != owner->names->curves_size()) {
    return Damaged("", "does not have the size of its graph's poses");
  }
  if (!std::ranges::all_of(stored.bones(), [](float value) { return std::isfinite(value); }) ||
      std::ranges::any_of(stored.curves(), [](float value) { return std::isinf(value); })) {
    return Damaged("", "holds a number that is not finite");
  }
  const std::shared_ptr<Capture> capture = maker.pool().Acquire(assets);
  SetBonesFromRigOrder(assets, {stored.bones().data(), static_cast<size_t>(stored.bones_size())},
                       *capture);
  for (int i = 0; i < stored.curves_size(); ++i) {
    if (std::isnan(stored.curves(i))) continue;
    POSEWIRE_ASSIGN_OR_RETURN(const int curve, owner->curves.Find(i));
    capture->curves[curve] = stored.curves(i);
  }
  Seal(assets, *capture);
  captures_.emplace_back(WithOrigin(assets, capture, stored.origin(), maker), owner->graph.get());
  return absl::OkStatus();
}

}  // namespace posewire
