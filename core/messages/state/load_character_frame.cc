#include "core/messages/state/load_character_frame.h"

#include <algorithm>

#include "core/base/messages.h"
#include "core/messages/state/stored_checks.h"

namespace posewire {
namespace {

absl::Status CheckOperationNumbers(const StoredOperation& stored) {
  const bool is_control = stored.form->kind == OpKind::kControl;
  if (is_control) {
    POSEWIRE_RETURN_IF_ERROR(
        CheckStored("argument_counts", static_cast<double>(stored.numbers.size()), 1, kNoPose));
  }
  if (stored.form->kind == OpKind::kScale && !stored.numbers.empty()) {
    return CheckStored("numbers", stored.numbers[0], kSmallestScale, kLargestScale);
  }
  const double bound = is_control ? kLargestArgument : 2 * kFastestRate;
  for (size_t i = 0; i < stored.numbers.size(); ++i) {
    const bool is_weight = stored.form->inputs == 2 || (is_control && i == 0);
    POSEWIRE_RETURN_IF_ERROR(
        CheckStored("numbers", stored.numbers[i], is_weight ? 0 : -bound, is_weight ? 1 : bound));
  }
  return absl::OkStatus();
}

// Appends a stored recipe to a frame's store.
class RecipeReader {
 public:
  RecipeReader(const StoredNames& names, const StoredGraph& graph, RecipeStore& store)
      : names_(names),
        graph_(graph),
        store_(store),
        first_op_(store.ops().size()),
        first_capture_(store.captures.size()) {}

  absl::StatusOr<Recipe> Read(const StoredCharacterFrame& stored) {
    poses_.reserve(stored.recipe.size());
    for (const StoredOperation& operation : stored.recipe) {
      if (const absl::Status status = Append(operation); !status.ok()) {
        return Within(ItemPath("recipe", poses_.size()), status);
      }
    }
    return Recipe{store_.ops().subspan(first_op_), store_.captures.data() + first_capture_,
                  static_cast<int>(stored.lod)};
  }

 private:
  absl::StatusOr<int> FindSubject(const StoredOperation& stored) {
    switch (stored.form->subject) {
      case OpSubject::kNothing:
        return 0;
      case OpSubject::kClip:
        return graph_.clips.Find(stored.subject);
      case OpSubject::kMask:
        return graph_.masks.Find(stored.subject);
      case OpSubject::kControl:
        return graph_.controls.Find(stored.subject);
      case OpSubject::kHitbox:
        return graph_.hitboxes.Find(stored.subject);
      case OpSubject::kCapture:
        break;
    }
    POSEWIRE_ASSIGN_OR_RETURN(store_.captures.emplace_back(),
                              names_.FindCapture(stored.subject, graph_));
    return static_cast<int>(store_.captures.size() - first_capture_ - 1);
  }

  absl::Status Append(const StoredOperation& stored) {
    if (std::ranges::any_of(stored.inputs,
                            [&](uint32_t input) { return input >= poses_.size(); })) {
      return Damaged("inputs", "must be earlier operations");
    }
    POSEWIRE_RETURN_IF_ERROR(CheckOperationNumbers(stored));
    POSEWIRE_ASSIGN_OR_RETURN(const int subject, FindSubject(stored));

    const auto input = [&](size_t i) {
      return i < stored.inputs.size() ? poses_[stored.inputs[i]] : kNoPose;
    };
    const auto number = [&](size_t i) { return i < stored.numbers.size() ? stored.numbers[i] : 0; };
    const OpKind kind = stored.form->kind;
    if (kind == OpKind::kSample) {
      store_.Append(Op::Sample(subject, stored.time, stored.loop, number(0)));
    } else if (kind == OpKind::kControl) {
      for (size_t i = 0; i < stored.numbers.size(); i += 2)
        store_.Append(Op::Arguments(number(i), number(i + 1)));
      store_.Append(Op::Make(kind, subject, input(0)));
    } else {
      store_.Append(Op::Make(kind, subject, input(0), input(1), number(0)));
    }
    const size_t index = store_.ops().size() - first_op_ - 1;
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

}  // namespace

absl::Status LoadCharacterFrame(const StoredCharacterFrame& stored, const StoredNames& names,
                                Frame& frame) {
  POSEWIRE_ASSIGN_OR_RETURN(const StoredGraph* source, names.FindGraph(stored.graph));
  POSEWIRE_RETURN_IF_ERROR(CheckStored("lod", stored.lod, 0, source->graph->lod_names.size() - 1));
  POSEWIRE_RETURN_IF_ERROR(
      CheckStoredPlacement(PositionOf(stored.placement), RotationOf(stored.placement)));
  const size_t index = frame.character_frames.size();
  frame.Resize(index + 1);
  POSEWIRE_ASSIGN_OR_RETURN(const Recipe recipe,
                            RecipeReader(names, *source, frame.PageOf(index)).Read(stored));
  frame.Set(index, stored.character, frame.NameGraph(source->graph), stored.placement, recipe,
            stored.jumps);
  for (const StoredWindow& window : stored.windows) {
    POSEWIRE_ASSIGN_OR_RETURN(const int name, source->windows.Find(window.name));
    POSEWIRE_RETURN_IF_ERROR(CheckStored("window_spans", window.from, 0, 1));
    POSEWIRE_RETURN_IF_ERROR(CheckStored("window_spans", window.to, 0, 1));
    // 1.0.0 could store one that ends before it begins.
    frame.windows.push_back(
        {stored.character, name, window.from, std::max(window.from, window.to)});
  }
  return absl::OkStatus();
}

}  // namespace posewire
