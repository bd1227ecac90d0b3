#include "core/session/load_character.h"

#include <algorithm>
#include <bit>

#include "core/base/messages.h"

namespace posewire {
namespace {

absl::Status LoadValues(const storage::v1::Character& stored, const StoredGraph& source,
                        Character& character) {
  const FieldList& fields = source.graph->layout.values;
  if (static_cast<size_t>(stored.values_size()) != source.values.size()) {
    return Damaged("values", "does not match the graph's list of fields");
  }
  for (uint32_t i = 0; i < fields.size(); ++i) character.values.push_back(fields[i].spec.initial);
  for (int i = 0; i < stored.values_size(); ++i) {
    const FieldInfo& field = fields[source.values[i]];
    const double value = field.is_number ? std::bit_cast<double>(stored.values(i))
                                         : static_cast<double>(stored.values(i));
    if (!field.Allows(value)) {
      return Damaged(ItemPath("values", i), Quoted(field.name.second) + " of node " +
                                                Quoted(field.name.first) +
                                                " is out of range: " + NumberText(value));
    }
    character.values[source.values[i]] = value;
  }
  return absl::OkStatus();
}

absl::Status LoadCaptures(const storage::v1::Character& stored, const StoredNames& names,
                          const StoredGraph& source, Character& character) {
  if (static_cast<size_t>(stored.captures_size()) != source.capture_slots.size()) {
    return Damaged("", "does not match the graph's list of captures");
  }
  character.captures.resize(source.graph->layout.captures.size());
  for (int i = 0; i < stored.captures_size(); ++i) {
    if (stored.captures(i) == 0) continue;
    POSEWIRE_ASSIGN_OR_RETURN(character.captures[source.capture_slots[i]],
                              names.FindCapture(stored.captures(i) - 1, source));
  }
  return absl::OkStatus();
}

absl::Status LoadMontage(const storage::v1::PlayingMontage& stored, const CompiledGraph& graph,
                         PlayingMontage& playing) {
  const std::optional<int> index = graph.montage_names.Find(stored.name());
  if (!index) return Damaged("name", "the graph has no montage " + Quoted(stored.name()));
  const Montage& montage = graph.montages[*index];
  playing.montage = *index;
  absl::Status status;
  int found = 0;
  ForEachField(montage, graph.clips[montage.clip].notifies.window_count(), playing,
               [&]<typename T>(const std::string& name, T& value, double least, double most) {
                 const auto field = std::ranges::find(stored.fields(), name,
                                                      &storage::v1::PlayingMontage::Field::name);
                 if (field == stored.fields().end()) {
                   status.Update(Damaged(name, "is missing"));
                   return;
                 }
                 ++found;
                 const double number =
                     field->has_number() ? field->number() : static_cast<double>(field->integer());
                 status.Update(CheckStored(name, number, least, most));
                 if (status.ok()) value = static_cast<T>(number);
               });
  POSEWIRE_RETURN_IF_ERROR(status);
  if (found != stored.fields_size()) return Damaged("fields", "has one that a montage does not");
  playing.last_time = playing.cursor.time;
  playing.last_weight = playing.weight;
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckStoredPlacement(const Vec3& position, const Quat& rotation) {
  for (const double coordinate : {position.x, position.y, position.z}) {
    POSEWIRE_RETURN_IF_ERROR(
        CheckStored("position", coordinate, -kLargestCoordinate, kLargestCoordinate));
  }
  return std::abs(Dot(rotation, rotation) - 1) < 1e-4
             ? absl::OkStatus()
             : Damaged("rotation", "must have unit length");
}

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
        Within(ItemPath("montages", i),
               LoadMontage(stored.montages(i), graph, character.montages.emplace_back())));
  }
  return absl::OkStatus();
}

}  // namespace posewire
