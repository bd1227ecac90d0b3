#include "core/messages/session/planner.h"

#include <algorithm>

#include "core/base/limits.h"
#include "core/base/messages.h"
#include "core/messages/session/parameter_checks.h"
#include "core/messages/session/read_action.h"

namespace posewire {
namespace {

// Whether checking it needs the roster as it stands, or changes what all threads share: the roster,
// or one of the plan's lists.
bool IsCheckedInOrder(const v1::Command& command) {
  return command.has_spawn() || command.has_despawn() || command.has_swap_graph() ||
         command.has_set_state() || command.set_warp_target().has_relative_to();
}

}  // namespace

[[gnu::always_inline]] inline absl::Status Planner::CheckForMember(const v1::Command& message,
                                                                   Part& part,
                                                                   Command& command) const {
  POSEWIRE_RETURN_IF_ERROR(CheckKnownFields(message));
  const Roster::Member member = roster_.Find(message.character(), part.last_found);
  command.character = message.character();
  command.slot = member.slot;
  if (!message.has_set()) return ReadAction(message, member.graph, command.action);
  const int first = static_cast<int>(part.assignments.size());
  POSEWIRE_RETURN_IF_ERROR(
      CheckSet(message.set(), member.graph, part.parameter_guesses, part.assignments));
  command.action.emplace<action::SetParameters>() = {part.index, first,
                                                     static_cast<int>(part.assignments.size())};
  return absl::OkStatus();
}

absl::Status Planner::Check(const Commands& commands, std::span<const Character> characters,
                            const GraphHandle& own_graph, GraphResolver resolver,
                            size_t max_characters, Executor* executor) {
  plan_.commands.resize(commands.size());
  plan_.graphs.assign(1, own_graph);
  plan_.states.clear();
  roster_.Reset(characters);
  max_characters_ = max_characters;
  references_.clear();

  const ParallelRange range(executor, commands.size());
  while (parts_.size() < range.parts()) parts_.push_back({static_cast<int>(parts_.size())});
  for (Part& part : parts_) part.assignments.clear();
  const bool ahead = range.parts() > 1;
  if (ahead) {
    range.Run([&](size_t part, size_t first, size_t count) {
      CheckAhead(commands, first, count, parts_[part]);
    });
  }
  for (int i = 0; i < commands.size(); ++i) {
    Command& command = plan_.commands[i];
    if (ahead && !std::holds_alternative<std::monostate>(command.action) &&
        !roster_.HasChanged(command.character)) {
      continue;
    }
    const v1::Command& message = commands[i];
    const absl::Status status = IsCheckedInOrder(message)
                                    ? CheckInOrder(message, resolver, command)
                                    : CheckForMember(message, parts_.front(), command);
    if (!status.ok()) return Within(ItemPath("commands", i), status);
  }
  plan_.assignments.clear();
  for (const Part& part : parts_) plan_.assignments.emplace_back(part.assignments);
  return absl::OkStatus();
}

void Planner::CheckAhead(const Commands& commands, size_t first, size_t count, Part& part) {
  bool failed = false;
  for (size_t i = first; i < first + count; ++i) {
    const v1::Command& message = commands[static_cast<int>(i)];
    Command& command = plan_.commands[i];
    const bool passed_over = failed || IsCheckedInOrder(message);
    if (!passed_over) failed = !CheckForMember(message, part, command).ok();
    if (passed_over || failed) command.action.emplace<std::monostate>();
  }
}

absl::Status Planner::CheckInOrder(const v1::Command& message, GraphResolver resolver,
                                   Command& command) {
  POSEWIRE_RETURN_IF_ERROR(CheckKnownFields(message));
  const uint64_t id = command.character = message.character();
  if (message.has_spawn()) return Within("spawn", CheckSpawn(message.spawn(), resolver, command));
  if (message.has_set_state())
    return Within("set_state", CheckSetState(message.set_state(), command));
  if (message.has_set_warp_target()) {
    POSEWIRE_RETURN_IF_ERROR(CheckForMember(message, parts_.front(), command));
    std::get<action::SetWarpTarget>(command.action).anchor =
        roster_.Find(message.set_warp_target().relative_to(), parts_.front().last_found).slot;
    return absl::OkStatus();
  }
  if (message.has_despawn()) {
    command = {id, roster_.Despawn(id), action::Despawn{}};
    return CheckKnownFields("despawn", message.despawn());
  }
  POSEWIRE_RETURN_IF_ERROR(CheckKnownFields("swap_graph", message.swap_graph()));
  if (message.swap_graph().graph().empty()) return InvalidField("swap_graph.graph", "is required");
  const absl::StatusOr<int> graph = ResolveGraph(message.swap_graph().graph(), resolver);
  if (!graph.ok()) return Within("swap_graph", graph.status());
  const action::SwapGraph swap{*graph, message.swap_graph().blend_time()};
  POSEWIRE_RETURN_IF_ERROR(Within("swap_graph", ToStatus(CheckNumbers(swap))));
  command = {id, roster_.SwapGraph(id, *plan_.graphs[*graph]), swap};
  return absl::OkStatus();
}

absl::Status Planner::CheckSpawn(const v1::Spawn& spawn, GraphResolver resolver, Command& command) {
  POSEWIRE_RETURN_IF_ERROR(CheckKnownFields(spawn));
  POSEWIRE_ASSIGN_OR_RETURN(const int graph, ResolveGraph(spawn.graph(), resolver));
  const action::Spawn action{graph, spawn.local_human_player(), spawn.apply_root_motion(),
                             spawn.has_scale() ? spawn.scale() : 1, spawn.seed()};
  POSEWIRE_RETURN_IF_ERROR(ToStatus(CheckNumbers(action)));
  command.slot = roster_.Spawn(command.character, *plan_.graphs[graph]);
  command.action = action;
  if (roster_.population() <= max_characters_) return absl::OkStatus();
  return PastLimit(kCharactersLimit, max_characters_, "",
                   "the session has no room for another character");
}

absl::Status Planner::CheckSetState(const v1::SetState& set, Command& command) {
  POSEWIRE_RETURN_IF_ERROR(CheckKnownFields(set));
  // A state may cost several poses to read, so these are bounded as characters are.
  if (plan_.states.size() >= max_characters_) {
    return PastLimit(kCharactersLimit, max_characters_, "", "a step sets too many states");
  }
  command.slot = roster_.Find(command.character, parts_.front().last_found).slot;
  command.action = action::SetState{static_cast<int>(plan_.states.size())};
  plan_.states.emplace_back(set.data());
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
