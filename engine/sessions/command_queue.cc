#include "engine/sessions/command_queue.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/status.h"
#include "engine/library/resolved_graphs.h"

namespace posewire {
namespace {

// The parts of a path such as "commands[3].move.position".
struct CommandPath {
  int index = 0;
  std::string rest;
};

std::optional<CommandPath> ParseCommandPath(std::string_view field, int count) {
  constexpr std::string_view kStart = "commands[";
  const size_t close = field.find(']');
  if (!field.starts_with(kStart) || close == std::string_view::npos) return std::nullopt;
  CommandPath path{.index = -1, .rest = std::string(field.substr(close + 1))};
  std::from_chars(&field[kStart.size()], &field[close], path.index);
  if (path.rest.starts_with('.')) path.rest.erase(0, 1);
  if (path.index < 0 || path.index >= count) return std::nullopt;
  return path;
}

// The failure as it reads without the first `skipped` of the commands.
absl::Status Renumbered(const absl::Status& failure, const Commands& commands, int skipped) {
  v1::Error error = ToError(failure);
  if (const auto path = ParseCommandPath(error.field(), commands.size())) {
    error.set_field(path->index < skipped
                        ? "commands"
                        : JoinPath(ItemPath("commands", path->index - skipped), path->rest));
  }
  return FromError(error);
}

bool NeedsRoom(const v1::Command& command) {
  return command.has_spawn() || command.has_swap_graph();
}

}  // namespace

absl::Status CommandQueue::Add(const Commands& commands, MessageSession& session,
                               const Library& library, const CheckWhole& check_whole) {
  Commands& queued = *step_.mutable_commands();
  const int first = queued.size();
  size_t bytes = 0;
  for (const v1::Command& command : commands) bytes += command.ByteSizeLong();
  if (commands.size() > kMaxCommands - first || bytes > kMaxBytes - bytes_) {
    return Failure(Reason::kQueueFull, "commands",
                   absl::StrCat("at most ", kMaxCommands, " commands, of ", kMaxBytes >> 20,
                                " MiB together, can wait for one tick"));
  }

  Commands trial;
  std::set<uint64_t> characters;
  for (const v1::Command& command : commands) {
    const auto changes = graph_changes_.find(command.character());
    if (changes == graph_changes_.end() || !characters.insert(command.character()).second) continue;
    for (const int index : changes->second) *trial.Add() = queued[index];
  }
  const int earlier = trial.size();
  trial.MergeFrom(commands);
  const ResolvedGraphs graphs(library);
  if (const absl::Status status = session.CheckCommands(trial, graphs); !status.ok()) {
    return Renumbered(status, trial, earlier);
  }

  for (int i = earlier; i < trial.size(); ++i) {
    graphs.NameById(&trial[i]);
    queued.Add(std::move(trial[i]));
  }
  const bool grows = std::ranges::any_of(commands, NeedsRoom);
  if (absl::Status status = check_whole ? check_whole(step_, grows) : absl::OkStatus();
      !status.ok()) {
    status = Renumbered(status, queued, first);
    queued.DeleteSubrange(first, commands.size());
    return status;
  }

  for (const auto& [reference, graph] : graphs.by_reference()) graphs_.insert(graph);
  for (int i = first; i < queued.size(); ++i) {
    if (NeedsRoom(queued[i]) || queued[i].has_despawn()) {
      graph_changes_[queued[i].character()].push_back(i);
    }
  }
  bytes_ += bytes;
  return absl::OkStatus();
}

v1::FailedCommand BlameCommand(const Commands& commands, const v1::Error& error) {
  v1::FailedCommand failed;
  *failed.mutable_error() = error;
  failed.mutable_error()->clear_command_index();
  if (const auto path = ParseCommandPath(error.field(), commands.size())) {
    *failed.mutable_command() = commands[path->index];
    failed.mutable_error()->set_field(path->rest);
  }
  return failed;
}

void DropRefused(const v1::Error& refusal, Commands& commands,
                 std::vector<v1::FailedCommand>& dropped) {
  // Each drop costs another check of the rest.
  constexpr size_t kMostSingleDrops = 64;
  const auto path = ParseCommandPath(refusal.field(), commands.size());
  if (path && dropped.size() < kMostSingleDrops) {
    dropped.push_back(BlameCommand(commands, refusal));
    commands.DeleteSubrange(path->index, 1);
    return;
  }
  const auto needing_room = std::ranges::count_if(commands, NeedsRoom);
  auto to_keep = needing_room / 2;
  // Their later commands were checked against a graph that they will not have.
  std::set<uint64_t> refused_characters;
  Commands kept;
  for (v1::Command& command : commands) {
    if (needing_room == 0 || (NeedsRoom(command) && to_keep-- <= 0)) {
      refused_characters.insert(command.character());
    }
    if (!refused_characters.contains(command.character())) {
      kept.Add(std::move(command));
      continue;
    }
    v1::FailedCommand& failed = dropped.emplace_back();
    *failed.mutable_command() = std::move(command);
    *failed.mutable_error() = refusal;
  }
  commands.Swap(&kept);
}

}  // namespace posewire
