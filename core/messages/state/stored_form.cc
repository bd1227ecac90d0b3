#include "core/messages/state/stored_form.h"

#include <algorithm>
#include <string_view>

#include "core/base/status.h"
#include "core/messages/state/stored_checks.h"

namespace posewire {
namespace {

// Hands out a column's items in order. Past its end it gives nothing, or zero.
template <typename Item>
class Column {
 public:
  Column(std::string_view name, const google::protobuf::RepeatedField<Item>& items)
      : name_(name), rest_(items.data(), items.size()) {}

  std::span<const Item> rest() const { return rest_; }

  std::span<const Item> Take(size_t count) {
    if (count > rest_.size()) {
      ran_out_ = true;
      return {};
    }
    const std::span<const Item> taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  Item Next() {
    const std::span<const Item> one = Take(1);
    return one.empty() ? Item() : one.front();
  }

  absl::Status CheckUsedUp() const {
    if (ran_out_) return Damaged(name_, "has too few items for the other columns");
    return rest_.empty() ? absl::OkStatus() : Damaged(name_, "has items that belong to nothing");
  }

 private:
  std::string_view name_;
  std::span<const Item> rest_;
  bool ran_out_ = false;
};

class ColumnReader {
 public:
  explicit ColumnReader(const storage::v1::Appearances& columns)
      : graphs_("graphs", columns.graphs()),
        placements_("placements", columns.placements()),
        lods_("lods", columns.lods()),
        jumps_("jumps", columns.jumps()),
        recipe_sizes_("recipe_sizes", columns.recipe_sizes()),
        kinds_("kinds", columns.kinds()),
        subjects_("subjects", columns.subjects()),
        inputs_("inputs", columns.inputs()),
        numbers_("numbers", columns.numbers()),
        times_("times", columns.times()),
        loops_("loops", columns.loops()),
        argument_counts_("argument_counts", columns.argument_counts()),
        window_characters_("window_characters", columns.window_characters()),
        window_names_("window_names", columns.window_names()),
        window_spans_("window_spans", columns.window_spans()) {}

  absl::StatusOr<StoredCharacterFrame> Read(uint64_t character) {
    StoredCharacterFrame row{.character = character, .graph = graphs_.Next(), .lod = lods_.Next()};
    for (float& number : row.placement.position) number = placements_.Next();
    for (float& number : row.placement.rotation) number = placements_.Next();
    const uint32_t jumps = jumps_.Next();
    row.jumps = {(jumps & 1U) != 0, (jumps & 2U) != 0, (jumps & 4U) != 0};
    if (ToStoredJumps(row.jumps) != jumps) return Damaged("jumps", "has one of no known kind");

    const uint32_t size = recipe_sizes_.Next();
    if (size == 0 || size > kNoPose || size > kinds_.rest().size()) {
      return Damaged("recipe_sizes", "has one that is missing, 0 or too large");
    }
    row.recipe.reserve(size);
    for (const int kind : kinds_.Take(size)) {
      const auto* const form = std::ranges::find(kOpForms, kind, &OpForm::stored);
      if (kind == 0 || form == kOpForms.end()) return Damaged("kinds", "has one that is not known");
      row.recipe.push_back(ReadOperation(*form));
    }
    while (!window_characters_.rest().empty() && window_characters_.rest().front() == character) {
      window_characters_.Next();
      row.windows.push_back({window_names_.Next(), window_spans_.Next(), window_spans_.Next()});
    }
    return row;
  }

  absl::Status CheckUsedUp() const {
    absl::Status status;
    const auto check = [&](const auto&... columns) { (status.Update(columns.CheckUsedUp()), ...); };
    check(graphs_, placements_, lods_, jumps_, recipe_sizes_, kinds_, subjects_, inputs_, numbers_,
          times_, loops_, argument_counts_, window_characters_, window_names_, window_spans_);
    return status;
  }

 private:
  StoredOperation ReadOperation(const OpForm& form) {
    StoredOperation operation{.form = &form, .inputs = inputs_.Take(form.inputs)};
    if (form.subject != OpSubject::kNothing) operation.subject = subjects_.Next();
    operation.numbers =
        numbers_.Take(form.kind == OpKind::kControl ? argument_counts_.Next() : form.numbers);
    if (form.kind == OpKind::kSample) {
      operation.time = times_.Next();
      operation.loop = loops_.Next();
    }
    return operation;
  }

  Column<uint32_t> graphs_;
  Column<float> placements_;
  Column<uint32_t> lods_;
  Column<uint32_t> jumps_;
  Column<uint32_t> recipe_sizes_;
  Column<int> kinds_;
  Column<uint32_t> subjects_;
  Column<uint32_t> inputs_;
  Column<float> numbers_;
  Column<int64_t> times_;
  Column<bool> loops_;
  Column<uint32_t> argument_counts_;
  Column<uint64_t> window_characters_;
  Column<uint32_t> window_names_;
  Column<float> window_spans_;
};

}  // namespace

absl::StatusOr<std::vector<StoredCharacterFrame>> UnpackCharacterFrames(
    const storage::v1::Appearances& columns) {
  ColumnReader reader(columns);
  std::vector<StoredCharacterFrame> rows;
  for (const uint64_t character : columns.characters()) {
    if (!rows.empty() && character <= rows.back().character) {
      return Damaged(ItemPath("characters", rows.size()), "must be above the one before it");
    }
    POSEWIRE_ASSIGN_OR_RETURN(rows.emplace_back(), reader.Read(character));
  }
  POSEWIRE_RETURN_IF_ERROR(reader.CheckUsedUp());
  return rows;
}

}  // namespace posewire
