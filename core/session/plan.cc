#include "core/session/plan.h"

#include <algorithm>

#include "core/base/limits.h"
#include "core/base/messages.h"
#include "core/session/command_checks.h"
#include "core/session/parameter_checks.h"

namespace posewire {

absl::Status Planner::Check(const Commands& commands, std::span<const Character> characters,
                            const GraphHandle& own_graph, GraphResolver resolver,
                            size_t max_characters) {
  plan_.actions.clear();
  plan_.assignments.clear();
  plan_.graphs.assign(1, own_graph);
  characters_ = characters;
  max_characters_ = max_characters;
  last_found_ = 0;
  population_ = characters.size();
  next_index_ = static_cast<int>(characters.size());
  changed_.clear();
  references_.clear();
  for (int i = 0; i < commands.size(); ++i) {
    if (const absl::Status status = CheckOne(commands[i], resolver, plan_.actions.emplace_back());
        !status.ok()) {
      return Within(ItemPath("commands", i), status);
    }
  }
  return absl::OkStatus();
}

inline Planner::Member Planner::Find(uint64_t id) {
  if (!changed_.empty()) {
    if (const auto found = changed_.find(id); found != changed_.end()) return found->second;
  }
  // Games mostly send their commands in order of id.
  const auto holds = [&](size_t index) {
    return index < characters_.size() && characters_[index].id == id;
  };
  if (!holds(last_found_) && !holds(++last_found_)) {
    last_found_ = std::lower_bound(characters_.begin(), characters_.end(), id,
                                   [](const Character& c, uint64_t i) { return c.id < i; }) -
                  characters_.begin();
    if (!holds(last_found_)) return {};
  }
  return {static_cast<int>(last_found_), characters_[last_found_].graph.get()};
}

inline absl::Status Planner::CheckOne(const v1::Command& command, GraphResolver resolver,
                                      Action& action) {
  POSEWIRE_RETURN_IF_ERROR(CheckKnownFields(command));
  action.kind = command.kind_case();
  if (command.has_spawn() || command.has_despawn() || command.has_swap_graph()) {
    return CheckRosterChange(command, resolver, action);
  }
  const Member member = Find(command.character());
  action.character = member.index;
  if (command.has_set()) {
    return CheckSet(command.set(), member.graph, parameter_guesses_, action, plan_.assignments);
  }
  return CheckCharacterCommand(command, member.graph, action);
}

absl::Status Planner::CheckRosterChange(const v1::Command& command, GraphResolver resolver,
                                        Action& action) {
  const uint64_t id = command.character();
  if (command.has_spawn())
    return Within("spawn", CheckSpawn(id, command.spawn(), resolver, action));

  const Member member = Find(id);
  action.character = member.index;
  if (command.has_despawn()) {
    if (member.index != kNone) --population_;
    changed_[id] = {};
    return Within("despawn", CheckKnownFields(command.despawn()));
  }
  POSEWIRE_RETURN_IF_ERROR(Within("swap_graph", CheckKnownFields(command.swap_graph())));
  if (command.swap_graph().graph().empty()) return InvalidField("swap_graph.graph", "is required");
  const absl::StatusOr<int> graph = ResolveGraph(command.swap_graph().graph(), resolver);
  if (!graph.ok()) return Within("swap_graph", graph.status());
  action.names[0] = *graph;
  if (member.index != kNone) changed_[id] = {member.index, plan_.graphs[*graph].get()};
  return absl::OkStatus();
}

absl::Status Planner::CheckSpawn(uint64_t id, const v1::Spawn& spawn, GraphResolver resolver,
                                 Action& action) {
  POSEWIRE_RETURN_IF_ERROR(CheckKnownFields(spawn));
  POSEWIRE_ASSIGN_OR_RETURN(action.names[0], ResolveGraph(spawn.graph(), resolver));
  if (Find(id).index != kNone) return absl::OkStatus();
  if (++population_ > max_characters_) {
    return PastLimit(kCharactersLimit, max_characters_, "",
                     "the session has no room for another character");
  }
  action.character = next_index_++;
  changed_[id] = {action.character, plan_.graphs[action.names[0]].get()};
  return absl::OkStatus();
}

absl::StatusOr<int> Planner::ResolveGraph(const std::string& reference, GraphResolver resolver) {
  if (reference.empty()) return 0;
  if (const auto known = references_.find(reference); known != references_.end())
    return known->second;
  absl::StatusOr<GraphHandle> graph = resolver(reference);
  if (!graph.ok()) {
    v1::Error error = ToError(graph.status());
    error.set_field("graph");
    return FromError(error);
  }
  plan_.graphs.push_back(*std::move(graph));
  return references_[reference] = static_cast<int>(plan_.graphs.size()) - 1;
}

}  // namespace posewire
