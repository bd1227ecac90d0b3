#include "core/runtime/session/command_buffer.h"

#include <utility>

namespace posewire {

void CommandBuffer::Reset(std::span<const Character> characters) {
  plan_.commands.clear();
  plan_.graphs.clear();
  plan_.states.clear();
  assignments_.clear();
  states_.clear();
  roster_.Reset(characters);
}

MaybeError CommandBuffer::Spawn(uint64_t character, GraphHandle graph, action::Spawn spawn) {
  const int slot = roster_.Spawn(character, *graph);
  if (slot == kNone) return CharacterExists(character);
  spawn.graph = AddGraph(std::move(graph));
  plan_.commands.push_back({character, slot, spawn});
  return std::nullopt;
}

void CommandBuffer::Despawn(uint64_t character) {
  plan_.commands.push_back({character, roster_.Despawn(character), action::Despawn{}});
}

void CommandBuffer::SwapGraph(uint64_t character, GraphHandle graph, action::SwapGraph swap) {
  const int slot = roster_.SwapGraph(character, *graph);
  swap.graph = AddGraph(std::move(graph));
  plan_.commands.push_back({character, slot, swap});
}

void CommandBuffer::Assign(uint64_t character, std::initializer_list<Assignment> assignments) {
  const auto first = static_cast<int>(assignments_.size());
  assignments_.insert(assignments_.end(), assignments);
  Add(character, action::SetParameters{0, first, static_cast<int>(assignments_.size())});
}

void CommandBuffer::SetState(uint64_t character, std::string_view state) {
  Add(character, action::SetState{static_cast<int>(plan_.states.size())});
  plan_.states.emplace_back(states_.emplace_back(state));
}

void CommandBuffer::Add(uint64_t character, const Action& action) {
  plan_.commands.push_back({character, SlotOf(character), action});
}

const Plan& CommandBuffer::plan() {
  plan_.assignments.assign(1, assignments_);
  return plan_;
}

int CommandBuffer::AddGraph(GraphHandle graph) {
  plan_.graphs.push_back(std::move(graph));
  return static_cast<int>(plan_.graphs.size()) - 1;
}

}  // namespace posewire
