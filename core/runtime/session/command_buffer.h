// Builds a step's plan one command at a time, for a caller that has indices instead of names.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "core/runtime/session/command.h"
#include "core/runtime/session/roster.h"

namespace posewire {

// A command that fails adds nothing.
class CommandBuffer {
 public:
  // Starts a step. `characters` are those that its commands will meet, and must last until then.
  void Reset(std::span<const Character> characters);

  // As the commands so far leave it; null if the character is not there.
  const CompiledGraph* GraphOf(uint64_t character) { return roster_.Find(character, hint_).graph; }

  // Likewise; kNone if it is not there.
  int SlotOf(uint64_t character) { return roster_.Find(character, hint_).slot; }

  MaybeError Spawn(uint64_t character, GraphHandle graph, action::Spawn spawn);

  // For the rest, the character must be there, and indices and numbers must be in range.
  void Despawn(uint64_t character);
  void SwapGraph(uint64_t character, GraphHandle graph, action::SwapGraph swap);
  void Assign(uint64_t character, std::initializer_list<Assignment> assignments);
  void SetState(uint64_t character, std::string_view state);
  // For an action that names nothing of the plan's.
  void Add(uint64_t character, const Action& action);

  bool empty() const { return plan_.commands.empty(); }
  // It lasts until the next call.
  const Plan& plan();

 private:
  int AddGraph(GraphHandle graph);

  Plan plan_;
  std::vector<Assignment> assignments_;
  std::deque<std::string> states_;
  Roster roster_;
  size_t hint_ = 0;
};

}  // namespace posewire
