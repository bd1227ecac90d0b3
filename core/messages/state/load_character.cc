#include "core/messages/state/load_character.h"

#include <algorithm>

#include "core/base/messages.h"
#include "core/base/names.h"
#include "core/messages/state/stored_checks.h"
#include "core/messages/state/stored_form.h"
#include "core/runtime/graph/montage_fields.h"

namespace posewire {
namespace {

// `Named` is a stored field or capture slot.
template <typename Named>
std::string FieldText(const Named& field) {
  return Quoted(field.name()) + " of node " + Quoted(field.node());
}

absl::Status LoadValues(const storage::v1::Character& stored, const StoredGraph& source,
                        Character& character) {
  const FieldList& fields = source.graph->layout.values;
  if (stored.values_size() != source.names->fields_size()) {
    return Damaged("values", "does not match the graph's list of fields");
  }
  character.values.reserve(fields.size());
  for (uint32_t i = 0; i < fields.size(); ++i) character.values.push_back(fields[i].spec.initial);
  for (int i = 0; i < stored.values_size(); ++i) {
    const storage::v1::GraphNames::Field& field = source.names->fields(i);
    const std::optional<uint32_t> index = source.values[i];
    if (!index) {
      if (stored.values(i) == field.initial()) continue;
      return Damaged(ItemPath("values", i), "the graph has no field " + FieldText(field));
    }
    const double value = FromStoredValue(stored.values(i), field.is_number());
    if (!fields[*index].Allows(value)) {
      return Damaged(ItemPath("values", i),
                     FieldText(field) + " is out of range: " + NumberText(value));
    }
    character.values[*index] = value;
  }
  return absl::OkStatus();
}

absl::Status LoadCaptures(const storage::v1::Character& stored, const StoredNames& names,
                          const StoredGraph& source, Character& character) {
  if (stored.captures_size() != source.names->capture_slots_size()) {
    return Damaged("", "does not match the graph's list of captures");
  }
  character.captures.resize(source.graph->layout.captures.size());
  for (int i = 0; i < stored.captures_size(); ++i) {
    if (stored.captures(i) == 0) continue;
    const std::optional<uint32_t> slot = source.capture_slots[i];
    if (!slot) {
      return Damaged("", "the graph has no capture " + FieldText(source.names->capture_slots(i)));
    }
    POSEWIRE_ASSIGN_OR_RETURN(character.captures[*slot],
                              names.FindCapture(stored.captures(i) - 1, source));
  }
  return absl::OkStatus();
}

absl::Status LoadMontage(const storage::v1::PlayingMontage& stored, const NameTable& field_names,
                         const CompiledGraph& graph, PlayingMontage& playing) {
  const std::optional<int> index = graph.montage_names.Find(stored.name());
  if (!index) return Damaged("name", "the graph has no montage " + Quoted(stored.name()));
  if (stored.values_size() != stored.fields_size()) {
    return Damaged("values", "does not match `fields`");
  }

  playing.montage = *index;
  int found = 0;
  const auto value_of = [&](const std::string& name) -> double {
    const std::optional<int> number = field_names.Find(name);
    if (!number) return 0;
    const auto field = std::ranges::find(stored.fields(), static_cast<uint32_t>(*number));
    if (field == stored.fields().end()) return 0;
    ++found;
    return stored.values(static_cast<int>(field - stored.fields().begin()));
  };
  absl::Status status;
  ForEachField(graph, playing,
               [&]<typename T>(const std::string& name, T& value, double least, double most) {
                 const double number = value_of(name);
                 status.Update(CheckStored(name, number, least, most));
                 if (status.ok()) value = static_cast<T>(number);
               });
  POSEWIRE_RETURN_IF_ERROR(status);
  if (found != stored.fields_size()) return Damaged("fields", "has one that a montage does not");
  playing.NoteLastTick();
  return absl::OkStatus();
}

}  // namespace

absl::Status LoadCharacter(const storage::v1::Character& stored, const StoredNames& names,
                           Character& character) {
  POSEWIRE_ASSIGN_OR_RETURN(const StoredGraph* source, names.FindGraph(stored.graph()));
  const CompiledGraph& graph = *source->graph;
  if (stored.position_size() != 3 || stored.rotation_size() != 4) {
    return Damaged("", "needs a position of three numbers and a rotation of four");
  }
  POSEWIRE_RETURN_IF_ERROR(CheckStored("lod", stored.lod(), 0, graph.lod_names.size() - 1));
  POSEWIRE_RETURN_IF_ERROR(CheckStored("montages", stored.montages_size(), 0, kMaxPlayingMontages));
  character = {
      .id = stored.id(),
      .graph = source->graph,
      .position = {stored.position(0), stored.position(1), stored.position(2)},
      .rotation = {stored.rotation(0), stored.rotation(1), stored.rotation(2), stored.rotation(3)},
      .local_human_player = stored.local_human_player(),
      .apply_root_motion = stored.apply_root_motion(),
      .lod = static_cast<int>(stored.lod())};
  POSEWIRE_RETURN_IF_ERROR(CheckStoredPlacement(character.position, character.rotation));
  POSEWIRE_RETURN_IF_ERROR(LoadValues(stored, *source, character));
  POSEWIRE_RETURN_IF_ERROR(Within("captures", LoadCaptures(stored, names, *source, character)));
  for (int i = 0; i < stored.montages_size(); ++i) {
    POSEWIRE_RETURN_IF_ERROR(
        Within(ItemPath("montages", i), LoadMontage(stored.montages(i), names.montage_fields(),
                                                    graph, character.montages.emplace_back())));
  }
  return absl::OkStatus();
}

}  // namespace posewire
