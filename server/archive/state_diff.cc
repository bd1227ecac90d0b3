#include "server/archive/state_diff.h"

#include <array>
#include <bit>
#include <charconv>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "core/base/status.h"
#include "core/math/time.h"
#include "server/archive/framing.h"

namespace posewire {
namespace {

namespace stored = storage::v1;

// One value of a character, as text that differs whenever the bits do.
struct Fact {
  std::string node;
  std::string field;
  std::string value;
};
using Facts = std::vector<Fact>;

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

// Lists the facts of one state's characters.
class FactReader {
 public:
  FactReader(const stored::SessionState& state, GraphIds graph_ids)
      : state_(state), graph_ids_(graph_ids) {
    for (const stored::Capture& capture : state.captures()) {
      const std::string floats = ExactList(capture.bones()) + ExactList(capture.curves());
      captures_.push_back(absl::StrFormat("pose %08x", Crc32(floats)));
    }
  }

  // Causes come before effects: what the game set, then the nodes, then where they moved it.
  Facts Read(const stored::Character& character) const {
    const stored::GraphNames& graph = ItemOrEmpty(state_.graphs(), character.graph());
    Facts facts = {{"", "local_human_player", Truth(character.local_human_player())},
                   {"", "apply_root_motion", Truth(character.apply_root_motion())},
                   {"", "lod", Exact(character.lod())}};
    if (graph_ids_ == GraphIds::kCompare) facts.push_back({"", "graph", graph.id()});
    AddMontages(character, facts);
    for (int i = 0; i < character.values_size(); ++i) {
      const stored::FieldName& name = ItemOrEmpty(graph.fields(), i);
      const int64_t value = character.values(i);
      facts.push_back({name.node(), name.field(),
                       name.is_number() ? Exact(std::bit_cast<double>(value)) : Exact(value)});
    }
    for (int i = 0; i < character.captures_size(); ++i) {
      const stored::FieldName& name = ItemOrEmpty(graph.capture_slots(), i);
      const uint32_t capture = character.captures(i);
      facts.push_back({name.node(), name.field(), capture == 0 ? "none" : Capture(capture - 1)});
    }
    facts.push_back({"", "position", ExactList(character.position())});
    facts.push_back({"", "rotation", ExactList(character.rotation())});
    return facts;
  }

  Facts Read(const stored::Appearance& appearance) const {
    const stored::GraphNames& graph = ItemOrEmpty(state_.graphs(), appearance.graph());
    const v1::Vec3& at = appearance.position();
    const v1::Quat& turn = appearance.rotation();
    Facts facts = {{"", "position", ExactList(std::array{at.x(), at.y(), at.z()})},
                   {"", "rotation", ExactList(std::array{turn.x(), turn.y(), turn.z(), turn.w()})},
                   {"", "lod", Exact(appearance.lod())},
                   {"", "cut", Truth(appearance.cut())}};
    if (graph_ids_ == GraphIds::kCompare) facts.push_back({"", "graph", graph.id()});
    for (int i = 0; i < appearance.recipe_size(); ++i) {
      facts.push_back({"", ItemPath("recipe", i), OperationText(graph, appearance.recipe(i))});
    }
    for (int i = 0; i < appearance.windows_size(); ++i) {
      const stored::WindowSpan& span = appearance.windows(i);
      facts.push_back(
          {"", ItemPath("windows", i),
           Subject(graph, span.name()) + ExactList(std::array{span.from(), span.to()})});
    }
    facts.push_back({"", "switched_at_start", Truth(appearance.switched_at_start())});
    facts.push_back({"", "switched_at_end", Truth(appearance.switched_at_end())});
    return facts;
  }

 private:
  static void AddMontages(const stored::Character& character, Facts& facts) {
    for (int i = 0; i < character.montages_size(); ++i) {
      const std::string path = ItemPath("montages", i);
      facts.push_back({"", path, character.montages(i).name()});
      for (const stored::PlayingMontage::Field& field : character.montages(i).fields()) {
        facts.push_back({"", JoinPath(path, field.name()),
                         field.has_number() ? Exact(field.number()) : Exact(field.integer())});
      }
    }
  }

  static std::string Subject(const stored::GraphNames& graph, uint32_t index) {
    return std::cmp_less(index, graph.subjects_size()) ? graph.subjects(static_cast<int>(index))
                                                       : Exact(index);
  }

  std::string Capture(uint32_t index) const {
    return index < captures_.size() ? captures_[index] : Exact(index);
  }

  std::string OperationText(const stored::GraphNames& graph,
                            const stored::Operation& operation) const {
    std::string text = stored::OperationKind_Name(operation.kind());
    switch (operation.kind()) {
      case stored::OPERATION_KIND_CAPTURE:
      case stored::OPERATION_KIND_OFFSET:
        absl::StrAppend(&text, " ", Capture(operation.subject()));
        break;
      case stored::OPERATION_KIND_SAMPLE:
        absl::StrAppend(&text, " ", Subject(graph, operation.subject()), " at ",
                        Exact(ToSeconds(operation.time())), operation.loop() ? " looping" : "");
        break;
      case stored::OPERATION_KIND_MASK:
      case stored::OPERATION_KIND_CONTROL:
        absl::StrAppend(&text, " ", Subject(graph, operation.subject()));
        break;
      default:
        break;
    }
    return absl::StrCat(text, " of ", ExactList(operation.inputs()), " with ",
                        ExactList(operation.numbers()));
  }

  const stored::SessionState& state_;
  GraphIds graph_ids_;
  std::vector<std::string> captures_;
};

std::optional<Difference> DiffFacts(const Facts& left, const Facts& right) {
  std::map<std::pair<std::string, std::string>, const Fact*> unmatched;
  for (const Fact& fact : right) unmatched.try_emplace({fact.node, fact.field}, &fact);
  for (const Fact& fact : left) {
    const auto match = unmatched.extract({fact.node, fact.field});
    const std::string other = match ? match.mapped()->value : "absent";
    if (other == fact.value) continue;
    return Difference{.node = fact.node, .field = fact.field, .left = fact.value, .right = other};
  }
  for (const Fact& fact : right) {
    if (!unmatched.contains({fact.node, fact.field})) continue;
    return Difference{
        .node = fact.node, .field = fact.field, .left = "absent", .right = fact.value};
  }
  return std::nullopt;
}

uint64_t IdOf(const stored::Character& character) { return character.id(); }
uint64_t IdOf(const stored::Appearance& appearance) { return appearance.character(); }

class StateComparison {
 public:
  StateComparison(const stored::SessionState& left, const stored::SessionState& right,
                  GraphIds graph_ids)
      : left_(left, graph_ids), right_(right, graph_ids) {}

  std::optional<Difference> Frames(const stored::Frame& left, const stored::Frame& right) const {
    if (left.time() != right.time()) {
      return Difference{.field = "seconds",
                        .left = Exact(ToSeconds(left.time())),
                        .right = Exact(ToSeconds(right.time()))};
    }
    if (auto difference = States(left, right, std::nullopt)) return difference;
    return Lists(left.appearances(), right.appearances(), std::nullopt);
  }

  // Nothing unless both frames hold their characters' states.
  std::optional<Difference> States(const stored::Frame& left, const stored::Frame& right,
                                   std::optional<uint64_t> only) const {
    if (left.characters().empty() || right.characters().empty()) return std::nullopt;
    return Lists(left.characters(), right.characters(), only);
  }

 private:
  template <typename Item>
  std::optional<Difference> Lists(const google::protobuf::RepeatedPtrField<Item>& left,
                                  const google::protobuf::RepeatedPtrField<Item>& right,
                                  std::optional<uint64_t> only) const {
    std::map<uint64_t, std::pair<const Item*, const Item*>> pairs;
    for (const Item& item : left) pairs[IdOf(item)].first = &item;
    for (const Item& item : right) pairs[IdOf(item)].second = &item;
    for (const auto& [id, pair] : pairs) {
      if (only && id != *only) continue;
      std::optional<Difference> difference =
          pair.first != nullptr && pair.second != nullptr
              ? DiffFacts(left_.Read(*pair.first), right_.Read(*pair.second))
              : Difference{.field = "present",
                           .left = Truth(pair.first != nullptr),
                           .right = Truth(pair.second != nullptr)};
      if (!difference) continue;
      difference->character = id;
      return difference;
    }
    return std::nullopt;
  }

  FactReader left_;
  FactReader right_;
};

}  // namespace

std::optional<Difference> DiffStates(const stored::SessionState& left,
                                     const stored::SessionState& right, uint64_t first_tick,
                                     GraphIds graph_ids) {
  std::map<uint64_t, std::pair<const stored::Frame*, const stored::Frame*>> ticks;
  for (const stored::Frame& frame : left.frames()) ticks[frame.tick()].first = &frame;
  for (const stored::Frame& frame : right.frames()) ticks[frame.tick()].second = &frame;
  std::erase_if(ticks, [&](const auto& tick) {
    return tick.first < first_tick || tick.second.first == nullptr || tick.second.second == nullptr;
  });

  const StateComparison compare(left, right, graph_ids);
  for (const auto& [tick, frames] : ticks) {
    std::optional<Difference> difference = compare.Frames(*frames.first, *frames.second);
    if (!difference) continue;
    // A recipe names no node, but the last tick's state does.
    if (difference->field.starts_with("recipe[")) {
      const auto& [last_tick, last] = *ticks.rbegin();
      const auto cause = compare.States(*last.first, *last.second, difference->character);
      if (cause && last_tick != tick) {
        difference = cause;
        difference->as_of_tick = last_tick;
      }
    }
    difference->tick = tick;
    return difference;
  }
  return std::nullopt;
}

}  // namespace posewire
