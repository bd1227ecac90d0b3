#include "engine/archive/state_diff.h"

#include <map>
#include <string>
#include <utility>
#include <vector>

namespace posewire {
namespace {

std::optional<Divergence> DiffFacts(const Facts& left, const Facts& right) {
  std::map<std::pair<std::string, std::string>, const Fact*> unmatched;
  for (const Fact& fact : right) unmatched.try_emplace({fact.node, fact.field}, &fact);
  for (const Fact& fact : left) {
    const auto match = unmatched.extract({fact.node, fact.field});
    const std::string& other = match ? match.mapped()->value : fact.if_absent;
    if (other == fact.value) continue;
    return Divergence{.node = fact.node, .field = fact.field, .left = fact.value, .right = other};
  }
  for (const Fact& fact : right) {
    if (!unmatched.contains({fact.node, fact.field}) || fact.value == fact.if_absent) continue;
    return Divergence{
        .node = fact.node, .field = fact.field, .left = fact.if_absent, .right = fact.value};
  }
  return std::nullopt;
}

uint64_t IdOf(const storage::v1::Character& character) { return character.id(); }
uint64_t IdOf(const StoredCharacterFrame& appearance) { return appearance.character; }

std::vector<StoredCharacterFrame> AppearancesOf(const storage::v1::Frame& frame) {
  return UnpackCharacterFrames(frame.appearances()).value_or(std::vector<StoredCharacterFrame>());
}

class StateComparison {
 public:
  StateComparison(const storage::v1::SessionState& left, const storage::v1::SessionState& right,
                  GraphIds graph_ids)
      : left_(left, graph_ids), right_(right, graph_ids) {}

  std::optional<Divergence> Frames(const storage::v1::Frame& left,
                                   const storage::v1::Frame& right) const {
    if (left.time() != right.time()) {
      return Divergence{
          .field = "seconds", .left = SecondsText(left.time()), .right = SecondsText(right.time())};
    }
    if (auto difference = States(left, right, std::nullopt)) return difference;
    return Lists(AppearancesOf(left), AppearancesOf(right), std::nullopt);
  }

  // Nothing unless both frames hold their characters' states.
  std::optional<Divergence> States(const storage::v1::Frame& left, const storage::v1::Frame& right,
                                   std::optional<uint64_t> only) const {
    if (left.characters().empty() || right.characters().empty()) return std::nullopt;
    return Lists(left.characters(), right.characters(), only);
  }

 private:
  template <typename List>
  std::optional<Divergence> Lists(const List& left, const List& right,
                                  std::optional<uint64_t> only) const {
    using Item = typename List::value_type;
    std::map<uint64_t, std::pair<const Item*, const Item*>> pairs;
    for (const Item& item : left) pairs[IdOf(item)].first = &item;
    for (const Item& item : right) pairs[IdOf(item)].second = &item;
    for (const auto& [id, pair] : pairs) {
      if (only && id != *only) continue;
      if (pair.first == nullptr || pair.second == nullptr) {
        return Divergence{.character = id,
                          .field = "present",
                          .left = pair.first != nullptr ? "true" : "false",
                          .right = pair.second != nullptr ? "true" : "false"};
      }
      if (auto difference = DiffFacts(left_.Read(*pair.first), right_.Read(*pair.second))) {
        difference->character = id;
        return difference;
      }
    }
    return std::nullopt;
  }

  FactReader left_;
  FactReader right_;
};

}  // namespace

std::optional<Divergence> DiffStates(const storage::v1::SessionState& left,
                                     const storage::v1::SessionState& right, uint64_t first_tick,
                                     GraphIds graph_ids) {
  std::map<uint64_t, std::pair<const storage::v1::Frame*, const storage::v1::Frame*>> ticks;
  for (const storage::v1::Frame& frame : left.frames()) ticks[frame.tick()].first = &frame;
  for (const storage::v1::Frame& frame : right.frames()) ticks[frame.tick()].second = &frame;
  std::erase_if(ticks, [&](const auto& tick) {
    return tick.first < first_tick || tick.second.first == nullptr || tick.second.second == nullptr;
  });

  const StateComparison compare(left, right, graph_ids);
  for (const auto& [tick, frames] : ticks) {
    std::optional<Divergence> difference = compare.Frames(*frames.first, *frames.second);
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
