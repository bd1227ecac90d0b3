// Writes a session's history and characters in their stored form.

#include <algorithm>
#include <bit>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/messages/state/event_message.h"
#include "core/messages/state/saved_state.h"
#include "core/messages/state/stored_form.h"
#include "core/runtime/codec/capture_codec.h"
#include "core/runtime/graph/montage_fields.h"
#include "core/runtime/session/capture_order.h"

namespace posewire {
namespace {

void SaveNames(const NameTable& table, google::protobuf::RepeatedPtrField<std::string>* out) {
  out->Assign(table.names().begin(), table.names().end());
}

void SaveGraphNames(const CompiledGraph& graph, storage::v1::GraphNames& out) {
  out.set_id(graph.id());
  for (uint32_t i = 0; i < graph.layout.values.size(); ++i) {
    const FieldInfo& field = graph.layout.values[i];
    storage::v1::GraphNames::Field& stored = *out.add_fields();
    stored.set_node(field.name.first);
    stored.set_name(field.name.second);
    stored.set_is_number(field.is_number);
    stored.set_initial(ToStoredValue(field.spec.initial, field.is_number));
  }
  for (uint32_t i = 0; i < graph.layout.captures.size(); ++i) {
    storage::v1::GraphNames::CaptureSlot& stored = *out.add_capture_slots();
    stored.set_node(graph.layout.captures[i].name.first);
    stored.set_name(graph.layout.captures[i].name.second);
  }
  SaveNames(graph.clip_names, out.mutable_clips());
  SaveNames(graph.mask_names, out.mutable_masks());
  SaveNames(graph.control_names, out.mutable_controls());
  SaveNames(graph.window_names, out.mutable_windows());
  SaveNames(graph.curve_names, out.mutable_curves());
  if (!graph.hitbox_conditions.empty()) SaveNames(graph.hitbox_names, out.mutable_hitboxes());
}

class StateWriter {
 public:
  explicit StateWriter(std::span<const GraphHandle> graphs) : graphs_(graphs) {
    for (const GraphHandle& graph : graphs) SaveGraphNames(*graph, *state_.add_graphs());
  }

  void AddFrame(const Frame& frame, std::span<const Character> characters) {
    columns_.Clear();
    for (const CharacterFrame& character_frame : frame.character_frames)
      AddCharacterFrame(frame, character_frame);
    storage::v1::Frame& out = *state_.add_frames();
    out.set_tick(frame.tick);
    out.set_time(frame.time);
    out.set_rollbacks(frame.lineage.rollbacks);
    out.set_replaces_through(frame.lineage.replaces_through);
    for (size_t i = 0; i < frame.events.size(); ++i) WriteEvent(frame.events[i], out.add_events());
    // A copy has none of the spare room that growing leaves.
    *out.mutable_appearances() = columns_;
    for (const Character& character : characters) SaveCharacter(character, *out.add_characters());
  }

  storage::v1::SessionState Finish() && {
    SaveNames(montage_fields_, state_.mutable_montage_fields());
    return std::move(state_);
  }

 private:
  uint32_t GraphNumber(const CompiledGraph& graph) const {
    const auto same = [&](const GraphHandle& known) {
      return known.get() == &graph || known->id() == graph.id();
    };
    return std::ranges::find_if(graphs_, same) - graphs_.begin();
  }

  uint32_t CaptureNumber(const CompiledGraph& graph, const CaptureHandle& handle) {
    const Capture& capture = *handle;
    const auto [entry, is_new] = captures_.try_emplace(&capture, state_.captures_size());
    if (is_new) {
      storage::v1::Capture& out = *state_.add_captures();
      const std::vector<float> bones = BonesInRigOrder(graph.poses, capture);
      out.mutable_bones()->Assign(bones.begin(), bones.end());
      out.mutable_curves()->Assign(capture.curves.begin(), capture.curves.end());
      out.set_graph(GraphNumber(graph));
      out.set_origin(WriteOrigin(graph.poses, handle));
    }
    return entry->second;
  }

  void AddCharacterFrame(const Frame& frame, const CharacterFrame& character_frame) {
    const CompiledGraph& graph = frame.GraphOf(character_frame);
    columns_.add_characters(character_frame.id);
    columns_.add_graphs(GraphNumber(graph));
    for (const float number : character_frame.placement.position) columns_.add_placements(number);
    for (const float number : character_frame.placement.rotation) columns_.add_placements(number);
    columns_.add_lods(character_frame.lod);
    columns_.add_jumps(ToStoredJumps(character_frame.jumps));
    AddRecipe(graph, frame.RecipeOf(character_frame));
    for (const WindowSpan& window : frame.WindowsOf(character_frame.id)) {
      columns_.add_window_characters(window.character);
      columns_.add_window_names(window.name);
      columns_.add_window_spans(window.from);
      columns_.add_window_spans(window.to);
    }
  }

  void AddRecipe(const CompiledGraph& graph, const Recipe& recipe) {
    uint32_t size = 0;
    uint32_t arguments = 0;
    places_.clear();
    for (const Op& op : recipe.ops) {
      places_.push_back(size);
      if (op.kind() == OpKind::kArguments) {
        columns_.add_numbers(op.argument(0));
        columns_.add_numbers(op.argument(1));
        arguments += 2;
        continue;
      }
      ++size;
      const OpForm& form = op.form();
      columns_.add_kinds(static_cast<storage::v1::OperationKind>(form.stored));
      if (form.subject == OpSubject::kCapture) {
        columns_.add_subjects(CaptureNumber(graph, recipe.captures[op.subject()]));
      } else if (form.subject != OpSubject::kNothing) {
        columns_.add_subjects(op.subject());
      }
      if (form.inputs >= 1) columns_.add_inputs(places_[op.a()]);
      if (form.inputs == 2) columns_.add_inputs(places_[op.b()]);
      if (form.kind == OpKind::kSample) {
        columns_.add_numbers(op.rate());
        columns_.add_times(op.time());
        columns_.add_loops(op.loop());
      } else if (form.kind == OpKind::kControl) {
        columns_.add_argument_counts(std::exchange(arguments, 0));
      } else if (form.numbers == 1) {
        columns_.add_numbers(op.weight());
      }
    }
    columns_.add_recipe_sizes(size);
  }

  void SaveCharacter(const Character& character, storage::v1::Character& out) {
    const CompiledGraph& graph = *character.graph;
    const Vec3& p = character.position;
    const Quat& q = character.rotation;
    const std::array position = {p.x, p.y, p.z};
    const std::array rotation = {q.x, q.y, q.z, q.w};
    out.set_id(character.id);
    out.set_graph(GraphNumber(graph));
    out.mutable_position()->Assign(position.begin(), position.end());
    out.mutable_rotation()->Assign(rotation.begin(), rotation.end());
    out.set_local_human_player(character.local_human_player);
    out.set_apply_root_motion(character.apply_root_motion);
    out.set_lod(character.lod);
    out.mutable_values()->Reserve(static_cast<int>(character.values.size()));
    for (uint32_t i = 0; i < graph.layout.values.size(); ++i) {
      out.add_values(ToStoredValue(character.values[i], graph.layout.values[i].is_number));
    }
    for (const CaptureHandle& capture : character.captures) {
      out.add_captures(capture == nullptr ? 0 : 1 + CaptureNumber(graph, capture));
    }
    for (const PlayingMontage& playing : character.montages)
      SaveMontage(graph, playing, *out.add_montages());
  }

  void SaveMontage(const CompiledGraph& graph, const PlayingMontage& playing,
                   storage::v1::PlayingMontage& out) {
    const Montage& montage = graph.montages[playing.montage];
    out.set_name(montage.name);
    ForEachField(graph, playing,
                 [&](const std::string& name, auto value, double /*least*/, double /*most*/) {
                   const auto number = static_cast<double>(value);
                   if (std::bit_cast<uint64_t>(number) == 0) return;
                   out.add_fields(montage_fields_.Intern(name));
                   out.add_values(number);
                 });
  }

  std::span<const GraphHandle> graphs_;
  storage::v1::SessionState state_;
  absl::flat_hash_map<const Capture*, uint32_t> captures_;
  NameTable montage_fields_;
  // Of the frame being added.
  storage::v1::Appearances columns_;
  // By operation of the recipe being added: its index once arguments are left out.
  std::vector<uint32_t> places_;
};

}  // namespace

storage::v1::SessionState SaveHistory(const History& history, std::span<const Character> present,
                                      std::span<const GraphHandle> graphs) {
  StateWriter writer(graphs);
  for (const std::shared_ptr<Frame>& frame : history.frames()) {
    writer.AddFrame(*frame, frame.get() == &history.newest() ? present : frame->characters);
  }
  return std::move(writer).Finish();
}

}  // namespace posewire
