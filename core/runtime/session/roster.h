// Who is in a session, and with which graph, as the commands of a step so far leave it.
#pragma once

#include <algorithm>
#include <span>
#include <unordered_map>

#include "core/runtime/graph/compiled_graph.h"

namespace posewire {

class Roster {
 public:
  struct Member {
    // The character's index, with those that this step spawns following the rest; kNone if it is
    // not there.
    int slot = kNone;
    const CompiledGraph* graph = nullptr;
  };

  // `characters` are in order of id, and must outlast the calls below.
  void Reset(std::span<const Character> characters) {
    characters_ = characters;
    population_ = characters.size();
    next_slot_ = static_cast<int>(characters.size());
    if (!changed_.empty()) changed_.clear();
  }

  // Any number of threads may call this at once. `hint` may hold anything; keeping it from call to
  // call makes ids that come in order quick.
  [[gnu::always_inline]] Member Find(uint64_t id, size_t& hint) const {
    if (!changed_.empty()) {
      if (const auto found = changed_.find(id); found != changed_.end()) return found->second;
    }
    const auto holds = [&](size_t index) {
      return index < characters_.size() && characters_[index].id == id;
    };
    if (!holds(hint) && !holds(++hint)) {
      hint = std::ranges::lower_bound(characters_, id, {}, &Character::id) - characters_.begin();
      if (!holds(hint)) return {};
    }
    return {static_cast<int>(hint), characters_[hint].graph.get()};
  }

  // Each returns the command's slot, and changes nothing if that is kNone.
  int Spawn(uint64_t id, const CompiledGraph& graph) {
    if (SlotOf(id) != kNone) return kNone;
    ++population_;
    changed_[id] = {next_slot_, &graph};
    return next_slot_++;
  }
  int Despawn(uint64_t id) {
    const int slot = SlotOf(id);
    if (slot == kNone) return kNone;
    --population_;
    changed_[id] = {};
    return slot;
  }
  int SwapGraph(uint64_t id, const CompiledGraph& graph) {
    const int slot = SlotOf(id);
    if (slot != kNone) changed_[id] = {slot, &graph};
    return slot;
  }

  // Whether one of those three has changed the character since Reset().
  bool HasChanged(uint64_t id) const { return !changed_.empty() && changed_.contains(id); }
  size_t population() const { return population_; }

 private:
  int SlotOf(uint64_t id) { return Find(id, hint_).slot; }

  std::span<const Character> characters_;
  std::unordered_map<uint64_t, Member> changed_;
  size_t population_ = 0;
  int next_slot_ = 0;
  size_t hint_ = 0;
};

}  // namespace posewire
