#include "engine/archive/state_facts.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "core/base/status.h"
#include "engine/archive/framing.h"

namespace posewire {
namespace {

template <typename Number>
std::string Exact(Number number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

template <typename Numbers>
std::string ExactList(const Numbers& numbers) {
  const auto append = [](std::string* out, auto number) { *out += Exact(number); };
  return "[" + absl::StrJoin(numbers, ", ", append) + "]";
}

std::string Truth(bool value) { return value ? "true" : "false"; }

template <typename Item>
const Item& ItemOrEmpty(const google::protobuf::RepeatedPtrField<Item>& items, uint32_t index) {
  return std::cmp_less(index, items.size()) ? items[static_cast<int>(index)]
                                            : Item::default_instance();
}

// Whole numbers, such as times, are given in full.
std::string ExactValue(double value) {
  const bool whole = std::abs(value) <= kLargestCount && value == std::floor(value) && value != 0;
  return whole ? Exact(static_cast<int64_t>(value)) : Exact(value);
}

std::string NameAt(const google::protobuf::RepeatedPtrField<std::string>& names, uint32_t index) {
  return std::cmp_less(index, names.size()) ? names[static_cast<int>(index)] : Exact(index);
}

}  // namespace

std::string SecondsText(Time time) { return Exact(ToSeconds(time)); }

FactReader::FactReader(const storage::v1::SessionState& state, GraphIds graph_ids)
    : state_(state), graph_ids_(graph_ids) {
  for (const storage::v1::Capture& capture : state.captures()) {
    const std::string floats = ExactList(capture.bones()) + ExactList(capture.curves());
    captures_.push_back(absl::StrFormat("pose %08x", Crc32(floats)));
  }
}

Facts FactReader::Read(const storage::v1::Character& character) const {
  const storage::v1::GraphNames& graph = ItemOrEmpty(state_.graphs(), character.graph());
  Facts facts = {{"", "local_human_player", Truth(character.local_human_player())},
                 {"", "apply_root_motion", Truth(character.apply_root_motion())},
                 {"", "lod", Exact(character.lod())}};
  if (graph_ids_ == GraphIds::kCompare) facts.push_back({"", "graph", graph.id()});
  AddMontages(character, facts);
  for (int i = 0; i < character.values_size(); ++i) {
    const storage::v1::GraphNames::Field& field = ItemOrEmpty(graph.fields(), i);
    facts.push_back({field.node(), field.name(),
                     ExactValue(FromStoredValue(character.values(i), field.is_number())),
                     ExactValue(FromStoredValue(field.initial(), field.is_number()))});
  }
  for (int i = 0; i < character.captures_size(); ++i) {
    const storage::v1::GraphNames::CaptureSlot& slot = ItemOrEmpty(graph.capture_slots(), i);
    const uint32_t capture = character.captures(i);
    facts.push_back(
        {slot.node(), slot.name(), capture == 0 ? "none" : CaptureText(capture - 1), "none"});
  }
  facts.push_back({"", "position", ExactList(character.position())});
  facts.push_back({"", "rotation", ExactList(character.rotation())});
  return facts;
}

Facts FactReader::Read(const StoredCharacterFrame& appearance) const {
  const storage::v1::GraphNames& graph = ItemOrEmpty(state_.graphs(), appearance.graph);
  Facts facts = {{"", "position", ExactList(appearance.placement.position)},
                 {"", "rotation", ExactList(appearance.placement.rotation)},
                 {"", "lod", Exact(appearance.lod)},
                 {"", "cut", Truth(appearance.jumps.cut)}};
  if (graph_ids_ == GraphIds::kCompare) facts.push_back({"", "graph", graph.id()});
  for (size_t i = 0; i < appearance.recipe.size(); ++i) {
    facts.push_back({"", ItemPath("recipe", i), OperationText(graph, appearance.recipe[i])});
  }
  for (size_t i = 0; i < appearance.windows.size(); ++i) {
    const StoredWindow& window = appearance.windows[i];
    facts.push_back({"", ItemPath("windows", i),
                     NameAt(graph.windows(), window.name) + " " +
                         ExactList(std::array{window.from, window.to})});
  }
  facts.push_back({"", "switched_at_start", Truth(appearance.jumps.at_start)});
  facts.push_back({"", "switched_at_end", Truth(appearance.jumps.at_end)});
  return facts;
}

void FactReader::AddMontages(const storage::v1::Character& character, Facts& facts) const {
  for (int i = 0; i < character.montages_size(); ++i) {
    const storage::v1::PlayingMontage& montage = character.montages(i);
    const std::string path = ItemPath("montages", i);
    facts.push_back({"", path, montage.name()});
    for (int field = 0; field < std::min(montage.fields_size(), montage.values_size()); ++field) {
      facts.push_back(
          {.field = JoinPath(path, NameAt(state_.montage_fields(), montage.fields(field))),
           .value = ExactValue(montage.values(field)),
           .if_absent = "0"});
    }
  }
}

std::string FactReader::CaptureText(uint32_t index) const {
  return index < captures_.size() ? captures_[index] : Exact(index);
}

std::string FactReader::OperationText(const storage::v1::GraphNames& graph,
                                      const StoredOperation& operation) const {
  std::string text = storage::v1::OperationKind_Name(operation.kind());
  switch (operation.form->subject) {
    case OpSubject::kNothing:
      break;
    case OpSubject::kClip:
      absl::StrAppend(&text, " ", NameAt(graph.clips(), operation.subject), " at ",
                      SecondsText(operation.time), operation.loop ? " looping" : "");
      break;
    case OpSubject::kMask:
      absl::StrAppend(&text, " ", NameAt(graph.masks(), operation.subject));
      break;
    case OpSubject::kControl:
      absl::StrAppend(&text, " ", NameAt(graph.controls(), operation.subject));
      break;
    case OpSubject::kHitbox:
      absl::StrAppend(&text, " ", NameAt(graph.hitboxes(), operation.subject));
      break;
    case OpSubject::kCapture:
      absl::StrAppend(&text, " ", CaptureText(operation.subject));
      break;
  }
  return absl::StrCat(text, " of ", ExactList(operation.inputs), " with ",
                      ExactList(operation.numbers));
}

}  // namespace posewire
