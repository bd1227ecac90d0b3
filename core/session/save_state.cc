// The half of saved_state.h that writes.

#include <algorithm>
#include <bit>

#include "absl/container/flat_hash_map.h"
#include "core/base/messages.h"
#include "core/session/capture_order.h"
#include "core/session/saved_state.h"

namespace posewire {
namespace {

void SaveFieldNames(const FieldList& fields,
                    google::protobuf::RepeatedPtrField<storage::v1::FieldName>* out) {
  for (uint32_t i = 0; i < fields.size(); ++i) {
    storage::v1::FieldName& name = *out->Add();
    name.set_node(fields[i].name.first);
    name.set_field(fields[i].name.second);
    name.set_is_number(fields[i].is_number);
  }
}

void SaveGraphNames(const CompiledGraph& graph, storage::v1::GraphNames& out) {
  out.set_id(graph.id());
  SaveFieldNames(graph.layout.values, out.mutable_fields());
  SaveFieldNames(graph.layout.captures, out.mutable_capture_slots());
  const auto tables = SubjectTables(graph);
  for (size_t kind = 0; kind < tables.size(); ++kind) {
    for (const std::string& name : tables[kind]->names())
      out.add_subjects(std::string(kSubjectPrefixes[kind]) + name);
  }
}

// The index that SaveGraphNames() gives a subject.
uint32_t SubjectNumber(const CompiledGraph& graph, SubjectKind kind, int index) {
  const auto tables = SubjectTables(graph);
  for (size_t earlier = 0; earlier < static_cast<size_t>(kind); ++earlier)
    index += tables[earlier]->size();
  return index;
}

void SaveMontage(const CompiledGraph& graph, const PlayingMontage& playing,
                 storage::v1::PlayingMontage& out) {
  const Montage& montage = graph.montages[playing.montage];
  out.set_name(montage.name);
  ForEachField(montage, graph.clips[montage.clip].notifies.window_count(), playing,
               [&](const std::string& name, auto value, double /*least*/, double /*most*/) {
                 storage::v1::PlayingMontage::Field& field = *out.add_fields();
                 field.set_name(name);
                 if constexpr (std::is_floating_point_v<decltype(value)>) {
                   field.set_number(value);
                 } else {
                   field.set_integer(static_cast<int64_t>(value));
                 }
               });
}

class StateWriter {
 public:
  StateWriter(std::span<const GraphHandle> graphs, storage::v1::SessionState& state)
      : graphs_(graphs), state_(state) {
    for (const GraphHandle& graph : graphs) SaveGraphNames(*graph, *state.add_graphs());
  }

  void AddFrame(const Frame& frame, std::span<const Character> characters) {
    storage::v1::Frame& out = *state_.add_frames();
    out.set_tick(frame.tick);
    out.set_time(frame.time);
    for (const Appearance& appearance : frame.appearances)
      SaveAppearance(frame, appearance, *out.add_appearances());
    for (const Character& character : characters) SaveCharacter(character, *out.add_characters());
  }

 private:
  uint32_t GraphNumber(const CompiledGraph& graph) const {
    const auto same = [&](const GraphHandle& known) { return known->id() == graph.id(); };
    return std::find_if(graphs_.begin(), graphs_.end(), same) - graphs_.begin();
  }

  uint32_t CaptureNumber(const CompiledGraph& graph, const Capture& capture) {
    const auto [entry, is_new] = captures_.try_emplace(&capture, state_.captures_size());
    if (is_new) {
      storage::v1::Capture& out = *state_.add_captures();
      const std::vector<float> bones = BonesInRigOrder(graph.poses, capture);
      out.mutable_bones()->Assign(bones.begin(), bones.end());
      out.mutable_curves()->Assign(capture.curves.begin(), capture.curves.end());
      out.set_graph(GraphNumber(graph));
    }
    return entry->second;
  }

  void SaveAppearance(const Frame& frame, const Appearance& appearance,
                      storage::v1::Appearance& out) {
    const CompiledGraph& graph = frame.GraphOf(appearance);
    out.set_character(appearance.id);
    out.set_graph(GraphNumber(graph));
    Write(PositionOf(appearance.placement), out.mutable_position());
    Write(RotationOf(appearance.placement), out.mutable_rotation());
    out.set_lod(appearance.lod);
    out.set_cut(appearance.jumps.cut);
    out.set_switched_at_start(appearance.jumps.at_start);
    out.set_switched_at_end(appearance.jumps.at_end);
    SaveRecipe(graph, frame.RecipeOf(appearance), out);
    for (const WindowSpan& window : frame.WindowsOf(appearance.id)) {
      storage::v1::WindowSpan& span = *out.add_windows();
      span.set_name(SubjectNumber(graph, SubjectKind::kWindow, window.name));
      span.set_from(window.from);
      span.set_to(window.to);
    }
  }

  // A stored control holds its own arguments, so operations are numbered anew.
  void SaveRecipe(const CompiledGraph& graph, const Recipe& recipe, storage::v1::Appearance& out) {
    std::vector<uint32_t> numbers;
    std::vector<float> arguments;
    for (const Op& op : recipe.ops) {
      numbers.push_back(out.recipe_size());
      if (op.kind() == OpKind::kArguments) {
        arguments.insert(arguments.end(), {op.argument(0), op.argument(1)});
        continue;
      }
      const StoredOp& form = *std::ranges::find(kStoredOps, op.kind(), &StoredOp::kind);
      storage::v1::Operation& stored = *out.add_recipe();
      stored.set_kind(form.stored);
      if (form.subject) stored.set_subject(SubjectNumber(graph, *form.subject, op.subject()));
      if (op.kind() == OpKind::kCapture || op.kind() == OpKind::kOffset) {
        stored.set_subject(CaptureNumber(graph, *recipe.captures[op.subject()]));
      }
      if (op.inputs() >= 1) stored.add_inputs(numbers[op.a()]);
      if (op.inputs() == 2) stored.add_inputs(numbers[op.b()]);
      if (op.kind() == OpKind::kSample) {
        stored.set_time(op.time());
        stored.set_loop(op.loop());
        stored.add_numbers(op.rate());
      } else if (op.kind() == OpKind::kControl) {
        stored.mutable_numbers()->Assign(arguments.begin(), arguments.end());
      } else if (op.inputs() > 0) {
        stored.add_numbers(op.weight());
      }
      arguments.clear();
    }
  }

  void SaveCharacter(const Character& character, storage::v1::Character& out) {
    const CompiledGraph& graph = *character.graph;
    const Vec3& p = character.position;
    const Quat& q = character.rotation;
    out.set_id(character.id);
    out.set_graph(GraphNumber(graph));
    for (const double number : {p.x, p.y, p.z}) out.add_position(number);
    for (const double number : {q.x, q.y, q.z, q.w}) out.add_rotation(number);
    out.set_local_human_player(character.local_human_player);
    out.set_apply_root_motion(character.apply_root_motion);
    out.set_lod(character.lod);
    for (uint32_t i = 0; i < graph.layout.values.size(); ++i) {
      const double value = character.values[i];
      out.add_values(graph.layout.values[i].is_number ? std::bit_cast<int64_t>(value)
                                                      : static_cast<int64_t>(value));
    }
    for (const CaptureHandle& capture : character.captures) {
      out.add_captures(capture == nullptr ? 0 : 1 + CaptureNumber(graph, *capture));
    }
    for (const PlayingMontage& playing : character.montages)
      SaveMontage(graph, playing, *out.add_montages());
  }

  std::span<const GraphHandle> graphs_;
  storage::v1::SessionState& state_;
  absl::flat_hash_map<const Capture*, uint32_t> captures_;
};

}  // namespace

storage::v1::SessionState SaveHistory(const History& history, std::span<const Character> present,
                                      std::span<const GraphHandle> graphs) {
  storage::v1::SessionState state;
  StateWriter writer(graphs, state);
  for (const std::shared_ptr<Frame>& frame : history.frames()) {
    writer.AddFrame(*frame, frame.get() == &history.newest() ? present : frame->characters);
  }
  return state;
}

}  // namespace posewire
