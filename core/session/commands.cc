#include "core/session/commands.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/base/messages.h"
#include "core/base/refusals.h"
#include "core/graph/montage_player.h"
#include "core/session/graph_swap.h"

namespace posewire {
namespace {

absl::Status WrongRoster(const v1::Command& command) {
  if (command.has_spawn()) {
    return Failure(absl::StatusCode::kAlreadyExists, "CHARACTER_EXISTS", "character",
                   absl::StrCat("character ", command.character(), " has already been spawned"));
  }
  return NoSuchCharacter(command.character());
}

absl::Status PlayingOr(bool playing, const std::string& montage) {
  if (playing) return absl::OkStatus();
  return Failure(absl::StatusCode::kFailedPrecondition, "MONTAGE_NOT_PLAYING", "",
                 "montage " + Quoted(montage) + " is not playing, or has been stopped");
}

void MoveCharacter(const v1::Move& move, Character& character) {
  if (!character.this_step.moved_from && !character.this_step.spawned) {
    character.this_step.moved_from = Transform{character.position, character.rotation};
  }
  if (move.has_position()) character.position = ToVec3(move.position());
  if (move.has_rotation()) character.rotation = Normalized(ToQuat(move.rotation()));
  if (move.teleport()) character.this_step.jumps.cut = true;
}

absl::Status CommandMontage(const v1::Command& command, const Action& action, Character& character,
                            Updater& updater) {
  const UpdateContext context = updater.ContextFor(character);
  MontagePlayer player(character, updater.events());
  const auto [index, section, next] = action.names;
  const Montage& montage = character.graph->montages[index];
  if (command.has_jump_to_section()) return PlayingOr(player.Jump(index, section), montage.name);
  if (command.has_set_next_section())
    return PlayingOr(player.SetNext(index, section, next), montage.name);
  if (command.has_play_montage()) {
    if (context.Number(montage.when) == 0) {
      return Failure(absl::StatusCode::kFailedPrecondition, "MONTAGE_NOT_ALLOWED", "",
                     "the `when` of montage " + Quoted(montage.name) + " does not hold");
    }
    const v1::PlayMontage& play = command.play_montage();
    player.Play(index, play.has_rate() ? play.rate() : 1, section);
  } else {
    const v1::StopMontage& stop = command.stop_montage();
    player.Stop(index, stop.has_blend_out() ? FromSeconds(stop.blend_out()) : montage.blend_out);
  }
  return absl::OkStatus();
}

class CommandRunner {
 public:
  CommandRunner(const Plan& plan, Updater& updater, std::vector<Character>& characters,
                StepOutcome& outcome)
      : plan_(plan), updater_(updater), characters_(characters), outcome_(outcome) {}

  // For every command that is not plain.
  absl::Status Apply(const v1::Command& command, int index) {
    const Action& action = plan_.actions[index];
    if (action.character == kNone) return WrongRoster(command);
    if (command.has_spawn()) {
      Spawn(command, plan_.graphs[action.names[0]], index + 1);
      return absl::OkStatus();
    }
    Character& character = characters_[action.character];
    switch (command.kind_case()) {
      case v1::Command::kDespawn:
        updater_.Release(character);
        Retire(std::move(character.graph));
        character = {};
        roster_changed_ = true;
        break;
      case v1::Command::kSwapGraph:
        Retire(character.graph);
        SwapGraph(plan_.graphs[action.names[0]], index + 1, updater_, character);
        break;
      case v1::Command::kSetMaskWeight:
        character.graph->mask_fades[action.names[1]].Command(
            character, command.set_mask_weight().weight(),
            FromSeconds(command.set_mask_weight().blend_time()));
        break;
      case v1::Command::kSetLod:
        character.lod = action.names[0];
        break;
      case v1::Command::kTakePoseSnapshot:
        TakeSnapshot(character.graph->snapshots[action.names[0]], character);
        break;
      default:
        return CommandMontage(command, action, character, updater_);
    }
    return absl::OkStatus();
  }

  // Indices must hold still until every command has run.
  void SettleRoster() {
    if (!roster_changed_) return;
    std::erase_if(characters_,
                  [](const Character& character) { return character.graph == nullptr; });
    const auto by_id = [](const Character& a, const Character& b) { return a.id < b.id; };
    if (!std::is_sorted(characters_.begin(), characters_.end(), by_id)) {
      std::sort(characters_.begin(), characters_.end(), by_id);
    }
  }

 private:
  void Spawn(const v1::Command& command, const GraphHandle& graph, int epoch) {
    characters_.push_back({.id = command.character(),
                           .graph = graph,
                           .local_human_player = command.spawn().local_human_player(),
                           .apply_root_motion = command.spawn().apply_root_motion(),
                           .this_step = {.spawned = true, .epoch = epoch, .jumps = {.cut = true}}});
    updater_.Initialise(characters_.back());
    roster_changed_ = true;
  }

  void TakeSnapshot(CaptureSlot slot, Character& character) {
    UpdateContext context = updater_.ContextFor(character);
    context.SetNode(character.graph->output);
    character.Replace(slot, context.CapturePose(Moment::kLastTick));
  }

  void Retire(GraphHandle graph) {
    std::vector<GraphHandle>& retired = outcome_.retired_graphs;
    if (std::find(retired.begin(), retired.end(), graph) == retired.end())
      retired.push_back(std::move(graph));
  }

  const Plan& plan_;
  Updater& updater_;
  std::vector<Character>& characters_;
  StepOutcome& outcome_;
  bool roster_changed_ = false;
};

// Whether the command cannot fail, and touches nothing but its own character.
bool IsPlain(const Action& action) {
  return action.character != kNone &&
         (action.kind == v1::Command::kSet || action.kind == v1::Command::kMove);
}

// The end of the plain commands from `first` on whose characters come in order.
size_t EndOfPlainRun(std::span<const Action> actions, size_t first) {
  size_t end = first;
  for (int last = 0; end < actions.size() && IsPlain(actions[end]); ++end) {
    if (actions[end].character < last) break;
    last = actions[end].character;
  }
  return end;
}

void ApplyPlainRun(const Commands& commands, const Plan& plan, size_t first, size_t end,
                   Executor* executor, std::span<Character> characters) {
  const std::span<const Action> actions = plan.actions;
  // One character's commands all go to the part that has the first of them.
  const auto boundary_from = [&](size_t i) {
    while (i > first && i < end && actions[i].character == actions[i - 1].character) ++i;
    return i;
  };
  Split(executor, end - first).Run([&](size_t /*part*/, size_t offset, size_t count) {
    const size_t part_end = boundary_from(first + offset + count);
    for (size_t i = boundary_from(first + offset); i < part_end; ++i) {
      Character& character = characters[actions[i].character];
      if (actions[i].kind == v1::Command::kMove) {
        MoveCharacter(commands[static_cast<int>(i)].move(), character);
        continue;
      }
      const auto [list, from, to] = actions[i].names;
      for (const auto [value, number] : plan.assignments[list].subspan(from, to - from)) {
        character.values[value] = number;
      }
    }
  });
}

}  // namespace

void ApplyCommands(const Commands& commands, const Plan& plan, Updater& updater, Executor* executor,
                   std::vector<Character>& characters, StepOutcome& outcome) {
  CommandRunner runner(plan, updater, characters, outcome);
  for (int i = 0; i < commands.size();) {
    if (IsPlain(plan.actions[i])) {
      const size_t end = EndOfPlainRun(plan.actions, i);
      ApplyPlainRun(commands, plan, i, end, executor, characters);
      i = static_cast<int>(end);
      continue;
    }
    if (const absl::Status status = runner.Apply(commands[i], i); !status.ok()) {
      outcome.command_errors.push_back(ToError(Within(ItemPath("commands", i), status)));
      outcome.command_errors.back().set_command_index(i);
    }
    ++i;
  }
  runner.SettleRoster();
}

}  // namespace posewire
