#include "core/session/plan.h"

#include <algorithm>

#include "core/base/limits.h"
#include "core/base/messages.h"
#include "core/session/command_checks.h"
#include "core/session/parameter_checks.h"

namespace posewire {
namespace {

bool ChangesRoster(const v1::Command& command) {
  return command.has_spawn() || command.has_despawn() || command.has_swap_graph();
}

}  // namespace

[[gnu::always_inline]] inline Planner::Member Planner::Find(uint64_t id, Part& part) const {
  if (!changed_.empty()) {
    if (const auto found = changed_.find(id); found != changed_.end()) return found->second;
  }
  // Games mostly send their commands in order of id.
  const auto holds = [&](size_t index) {
    return index < characters_.size() && characters_[index].id == id;
  };
  size_t& index = part.last_found;
  if (!holds(index) && !holds(++index)) {
    index = std::ranges::lower_bound(characters_, id, {}, &Character::id) - characters_.begin();
    if (!holds(index)) return {};
  }
  return {static_cast<int>(index), characters_[index].graph.get()};
}

[[gnu::always_inline]] inline absl::Status Planner::CheckForMember(const v1::Command& command,
                                                                   Part& part,
                                                                   Action& action) const {
  POSEWIRE_RETURN_IF_ERROR(CheckKnownFields(command));
  const Member member = Find(command.character(), part);
  action = {command.kind_case(), member.index};
  if (!command.has_set()) return CheckCharacterCommand(command, member.graph, action);
  const int first = static_cast<int>(part.assignments.size());
  POSEWIRE_RETURN_IF_ERROR(
      CheckSet(command.set(), member.graph, part.parameter_guesses, part.assignments));
  action.names = {part.index, first, static_cast<int>(part.assignments.size())};
  return absl::OkStatus();
}

absl::Status Planner::Check(const Commands& commands, std::span<const Character> characters,
                            const GraphHandle& own_graph, GraphResolver resolver,
                            size_t max_characters, Executor* executor) {
  plan_.actions.resize(commands.size());
  plan_.graphs.assign(1, own_graph);
  characters_ = characters;
  max_characters_ = max_characters;
  population_ = characters.size();
  next_index_ = static_cast<int>(characters.size());
  changed_.clear();
  references_.clear();

  const Split split(executor, commands.size());
  while (parts_.size() < split.parts()) parts_.push_back({static_cast<int>(parts_.size())});
  for (Part& part : parts_) part.assignments.clear();
  const bool ahead = split.parts() > 1;
  if (ahead) {
    split.Run([&](size_t part, size_t first, size_t count) {
      CheckAhead(commands, first, count, parts_[part]);
    });
  }
  for (int i = 0; i < commands.size(); ++i) {
    Action& action = plan_.actions[i];
    const v1::Command& command = commands[i];
    if (ahead && action.kind != v1::Command::KIND_NOT_SET &&
        (changed_.empty() || !changed_.contains(command.character()))) {
      continue;
    }
    const absl::Status status = ChangesRoster(command)
                                    ? CheckRosterChange(command, resolver, action)
                                    : CheckForMember(command, parts_.front(), action);
    if (!status.ok()) return Within(ItemPath("commands", i), status);
  }
  plan_.assignments.clear();
  for (const Part& part : parts_) plan_.assignments.emplace_back(part.assignments);
  return absl::OkStatus();
}

void Planner::CheckAhead(const Commands& commands, size_t first, size_t count, Part& part) {
  bool failed = false;
  for (size_t i = first; i < first + count; ++i) {
    const v1::Command& command = commands[static_cast<int>(i)];
    Action& action = plan_.actions[i];
    action = {};
    if (failed || ChangesRoster(command)) continue;
    failed = !CheckForMember(command, part, action).ok();
    if (failed) action = {};
  }
}

absl::Status Planner::CheckRosterChange(const v1::Command& command, GraphResolver resolver,
                                        Action& action) {
  POSEWIRE_RETURN_IF_ERROR(CheckKnownFields(command));
  action = {command.kind_case()};
  const uint64_t id = command.character();
  if (command.has_spawn())
    return Within("spawn", CheckSpawn(id, command.spawn(), resolver, action));

  const Member member = Find(id, parts_.front());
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
  if (Find(id, parts_.front()).index != kNone) return absl::OkStatus();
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
