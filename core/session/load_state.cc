// The half of saved_state.h that reads.

#include <algorithm>

#include "core/base/messages.h"
#include "core/session/load_character.h"

namespace posewire {
namespace {

// Appends a stored recipe to a frame's store.
class RecipeReader {
 public:
  RecipeReader(const StoredNames& names, const StoredGraph& graph, RecipeStore& store)
      : names_(names),
        graph_(graph),
        store_(store),
        first_op_(store.ops.size()),
        first_capture_(store.captures.size()) {}

  absl::StatusOr<Recipe> Read(const storage::v1::Appearance& stored) {
    if (stored.recipe().empty()) return Damaged("recipe", "is empty");
    for (int i = 0; i < stored.recipe_size(); ++i) {
      if (const absl::Status status = Append(stored.recipe(i)); !status.ok()) {
        return Within(ItemPath("recipe", i), status);
      }
    }
    return Recipe{std::span(store_.ops).subspan(first_op_), store_.captures.data() + first_capture_,
                  static_cast<int>(stored.lod())};
  }

 private:
  static absl::Status CheckNumbers(const storage::v1::Operation& stored, const Op& shape) {
    const bool is_control = shape.kind() == OpKind::kControl;
    const int wanted = shape.kind() == OpKind::kSample || shape.inputs() > 0 ? 1 : 0;
    const int most = is_control ? std::tuple_size_v<ControlArguments> : wanted;
    if (stored.numbers_size() < wanted || stored.numbers_size() > most) {
      return Damaged("numbers", "has the wrong count for its kind");
    }
    for (int i = 0; i < stored.numbers_size(); ++i) {
      const bool is_weight = shape.inputs() == 2 || (is_control && i == 0);
      const double bound = is_control ? 8 * kLargestCoordinate : 2 * kFastestRate;
      POSEWIRE_RETURN_IF_ERROR(
          CheckStored("numbers", stored.numbers(i), is_weight ? 0 : -bound, is_weight ? 1 : bound));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<int> FindSubject(const storage::v1::Operation& stored, const StoredOp& form) {
    if (form.subject) return graph_.FindSubject(stored.subject(), *form.subject);
    if (form.kind != OpKind::kCapture && form.kind != OpKind::kOffset) return 0;
    POSEWIRE_ASSIGN_OR_RETURN(store_.captures.emplace_back(),
                              names_.FindCapture(stored.subject(), graph_));
    return static_cast<int>(store_.captures.size() - first_capture_ - 1);
  }

  absl::Status Append(const storage::v1::Operation& stored) {
    const auto* const form = std::ranges::find(kStoredOps, stored.kind(), &StoredOp::stored);
    if (form == kStoredOps.end()) return Damaged("kind", "is not a kind of operation");
    const Op shape = Op::Make(form->kind);
    if (stored.inputs_size() != shape.inputs() ||
        std::ranges::any_of(stored.inputs(),
                            [&](uint32_t input) { return input >= poses_.size(); })) {
      return Damaged("inputs", "must be the right number of earlier operations");
    }
    POSEWIRE_RETURN_IF_ERROR(CheckNumbers(stored, shape));
    POSEWIRE_ASSIGN_OR_RETURN(const int subject, FindSubject(stored, *form));

    const auto input = [&](int i) {
      return i < stored.inputs_size() ? poses_[stored.inputs(i)] : kNoPose;
    };
    const auto number = [&](int i) { return i < stored.numbers_size() ? stored.numbers(i) : 0; };
    if (form->kind == OpKind::kSample) {
      store_.ops.push_back(Op::Sample(subject, stored.time(), stored.loop(), number(0)));
    } else if (form->kind == OpKind::kControl) {
      for (int i = 0; i < stored.numbers_size(); i += 2)
        store_.ops.push_back(Op::Arguments(number(i), number(i + 1)));
      store_.ops.push_back(Op::Make(OpKind::kControl, subject, input(0)));
    } else {
      store_.ops.push_back(Op::Make(form->kind, subject, input(0), input(1), number(0)));
    }
    const size_t index = store_.ops.size() - first_op_ - 1;
    if (index >= kNoPose) return Damaged("", "is past the most operations that a recipe may have");
    poses_.push_back(index);
    return absl::OkStatus();
  }

  const StoredNames& names_;
  const StoredGraph& graph_;
  RecipeStore& store_;
  size_t first_op_;
  size_t first_capture_;
  std::vector<PoseId> poses_;  // By stored operation.
};

absl::Status LoadAppearance(const storage::v1::Appearance& stored, const StoredNames& names,
                            Frame& frame) {
  if (!frame.appearances.empty() && stored.character() <= frame.appearances.back().id) {
    return Damaged("character", "must be above the one before it");
  }
  POSEWIRE_ASSIGN_OR_RETURN(const StoredGraph* source, names.FindGraph(stored.graph()));
  POSEWIRE_RETURN_IF_ERROR(
      CheckStored("lod", stored.lod(), 0, source->graph->lod_names.size() - 1));
  POSEWIRE_RETURN_IF_ERROR(
      CheckStoredPlacement(ToVec3(stored.position()), ToQuat(stored.rotation())));
  POSEWIRE_ASSIGN_OR_RETURN(const Recipe recipe,
                            RecipeReader(names, *source, frame.recipes).Read(stored));
  frame.Add(stored.character(), source->graph,
            ToPlacement(ToVec3(stored.position()), ToQuat(stored.rotation())), recipe,
            {stored.cut(), stored.switched_at_start(), stored.switched_at_end()});
  for (const storage::v1::WindowSpan& window : stored.windows()) {
    POSEWIRE_ASSIGN_OR_RETURN(const int name,
                              source->FindSubject(window.name(), SubjectKind::kWindow));
    POSEWIRE_RETURN_IF_ERROR(CheckStored("windows", window.from(), 0, 1));
    POSEWIRE_RETURN_IF_ERROR(CheckStored("windows", window.to(), window.from(), 1));
    frame.windows.push_back({stored.character(), name, window.from(), window.to()});
  }
  return absl::OkStatus();
}

absl::Status LoadFrame(const storage::v1::Frame& stored, bool has_characters,
                       const StoredNames& names, Frame& frame) {
  for (int i = 0; i < stored.appearances_size(); ++i) {
    if (const absl::Status status = LoadAppearance(stored.appearances(i), names, frame);
        !status.ok()) {
      return Within(ItemPath("appearances", i), status);
    }
  }
  if (stored.characters_size() != (has_characters ? stored.appearances_size() : 0)) {
    return Damaged("characters", "does not match the frame's appearances");
  }
  frame.characters.resize(stored.characters_size());
  for (int i = 0; i < stored.characters_size(); ++i) {
    Character& character = frame.characters[i];
    const Appearance& appearance = frame.appearances[i];
    absl::Status status = LoadCharacter(stored.characters(i), names, character);
    if (status.ok() &&
        (character.id != appearance.id || character.graph != frame.graphs[appearance.graph])) {
      status = Damaged("", "does not match its appearance");
    }
    if (!status.ok()) return Within(ItemPath("characters", i), status);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<GraphHandle>> ResolveSavedGraphs(const storage::v1::SessionState& state,
                                                            GraphResolver resolver) {
  if (state.graphs().empty()) return Damaged("graphs", "is empty");
  std::vector<GraphHandle> graphs;
  NameTable ids;
  for (const storage::v1::GraphNames& names : state.graphs()) {
    POSEWIRE_ASSIGN_OR_RETURN(GraphHandle graph, resolver(names.id()));
    if (graph->id() != names.id() || !ids.Add(names.id())) {
      return Damaged(ItemPath("graphs", graphs.size()),
                     "must be the id of a graph that is not listed already");
    }
    graphs.push_back(std::move(graph));
  }
  return graphs;
}

absl::StatusOr<History> LoadHistory(const storage::v1::SessionState& state,
                                    std::span<const GraphHandle> graphs, Time window,
                                    CapturePool& pool) {
  POSEWIRE_RETURN_IF_ERROR(CheckStored("frames", state.frames_size(), 1, History::kMaxFrames));
  const storage::v1::Frame& first = state.frames(0);
  POSEWIRE_RETURN_IF_ERROR(
      CheckStored("sequence", static_cast<double>(state.sequence()), 0, kLargestCount));
  POSEWIRE_RETURN_IF_ERROR(
      CheckStored("frames[0].tick", static_cast<double>(first.tick()), 0, kLargestCount));
  if (first.time() < 0 || first.time() > kOldestSession + kLongestStep)
    return Damaged("frames[0].time", "is out of range");
  if (state.last_reply().results_size() > 0)
    return Damaged("last_reply", "must hold no query results");
  POSEWIRE_ASSIGN_OR_RETURN(const StoredNames names, StoredNames::Load(state, graphs, pool));

  History history(window, first.tick(), first.time());
  for (int i = 0; i < state.frames_size(); ++i) {
    const storage::v1::Frame& stored = state.frames(i);
    if (i > 0) {
      const Frame& last = history.newest();
      if (stored.tick() != last.tick + 1 || stored.time() < last.time ||
          stored.time() - last.time > kLongestStep) {
        return Damaged(ItemPath("frames", i), "is not one step after the frame before it");
      }
      history.Push(stored.time() - last.time);
    }
    const bool has_characters = state.options().rollback() || i + 1 == state.frames_size();
    POSEWIRE_RETURN_IF_ERROR(
        Within(ItemPath("frames", i), LoadFrame(stored, has_characters, names, history.newest())));
  }
  return history;
}

}  // namespace posewire
