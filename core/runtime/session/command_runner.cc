#include "core/runtime/session/command_runner.h"

#include <algorithm>
#include <utility>

#include "core/runtime/codec/state_codec.h"
#include "core/runtime/graph/montage_player.h"
#include "core/runtime/history/frame.h"
#include "core/runtime/session/graph_swap.h"
#include "core/runtime/session/state_replacement.h"

namespace posewire {
namespace {

Error WrongRoster(const Command& command) {
  return std::holds_alternative<action::Spawn>(command.action)
             ? CharacterExists(command.character)
             : CharacterNotFound(command.character);
}

MaybeError PlayingOr(bool playing, const Character& character, int montage) {
  if (playing) return std::nullopt;
  return Error{Reason::kMontageNotPlaying, "", "montage {} is not playing, or has been stopped",
               character.graph->montages[montage].name};
}

void MoveCharacter(const action::Move& move, Character& character) {
  if (!character.this_step.moved_from && !character.this_step.spawned) {
    character.this_step.moved_from = Transform{character.position, character.rotation};
  }
  if (move.has_position) character.position = PositionOf(move.placement);
  if (move.has_rotation) character.rotation = Normalized(RotationOf(move.placement));
  if (move.teleport) character.this_step.teleported = character.this_step.jumps.cut = true;
}

// Applies the commands that are not plain, one at a time.
class CommandRunner {
 public:
  CommandRunner(const Plan& plan, Updater& updater, std::vector<Character>& characters,
                StepOutcome& outcome)
      : plan_(plan), updater_(updater), characters_(characters), outcome_(outcome) {}

  MaybeError Run(int index) {
    const Command& command = plan_.commands[index];
    if (command.slot == kNone) return WrongRoster(command);
    epoch_ = index + 1;
    if (std::holds_alternative<action::Spawn>(command.action)) {
      characters_.push_back({.id = command.character});
    }
    return std::visit([&](const auto& action) { return Apply(action, characters_[command.slot]); },
                      command.action);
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
  // For the plain actions, which never come here.
  static MaybeError Apply(const auto& /*action*/, Character& /*character*/) { return std::nullopt; }

  MaybeError Apply(const action::Spawn& spawn, Character& character) {
    character.graph = plan_.graphs[spawn.graph];
    character.local_human_player = spawn.local_human_player;
    character.apply_root_motion = spawn.apply_root_motion;
    character.this_step = {.spawned = true, .epoch = epoch_, .jumps = {.cut = true}};
    updater_.Initialise(character);
    character.Set(character.graph->scale, spawn.scale);
    character.Set(character.graph->seed, spawn.seed);
    roster_changed_ = true;
    return std::nullopt;
  }

  MaybeError Apply(const action::Despawn& /*despawn*/, Character& character) {
    updater_.Release(character);
    Retire(std::move(character.graph));
    character = {};
    roster_changed_ = true;
    return std::nullopt;
  }

  MaybeError Apply(const action::SwapGraph& swap, Character& character) {
    Retire(character.graph);
    SwapGraph(plan_.graphs[swap.graph], FromSeconds(swap.blend_time), epoch_, updater_, character);
    return std::nullopt;
  }

  MaybeError Apply(const action::PlayMontage& play, Character& character) {
    const Montage& montage = character.graph->montages[play.montage];
    UpdateContext context = updater_.ContextFor(character);
    if (context.Number(montage.when) == 0) {
      return Error{Reason::kMontageNotAllowed, "", "the `when` of montage {} does not hold",
                   montage.name};
    }
    const Time skip = FromSeconds(play.start_time);
    if (MontagesOf(character).Play(play.montage, play.rate, play.section, skip, context))
      return std::nullopt;
    return Error{Reason::kInvalidField, "play_montage.start_time",
                 "is past the end of the clip of montage {}", montage.name};
  }

  MaybeError Apply(const action::SetMontageRate& set, Character& character) {
    return PlayingOr(MontagesOf(character).SetRate(set.montage, set.rate), character, set.montage);
  }

  MaybeError Apply(const action::SetWarpTarget& set, Character& character) {
    if (set.anchor == kNone) {
      return Error{Reason::kCharacterNotFound, "set_warp_target.relative_to",
                   "there is no such character"};
    }
    character.graph->warp_targets[set.target].Set(
        character, set.has_position ? std::optional(PositionOf(set.placement)) : std::nullopt,
        set.has_rotation ? std::optional(RotationOf(set.placement)) : std::nullopt,
        set.anchor ? &characters_[*set.anchor] : nullptr);
    return std::nullopt;
  }

  MaybeError Apply(const action::StopMontage& stop, Character& character) {
    const Time usual = character.graph->montages[stop.montage].blend_out;
    MontagesOf(character).Stop(stop.montage, stop.blend_out ? FromSeconds(*stop.blend_out) : usual);
    return std::nullopt;
  }

  MaybeError Apply(const action::JumpToSection& jump, Character& character) {
    return PlayingOr(MontagesOf(character).Jump(jump.montage, jump.section), character,
                     jump.montage);
  }

  MaybeError Apply(const action::SetNextSection& link, Character& character) {
    return PlayingOr(MontagesOf(character).SetNext(link.montage, link.section, link.next),
                     character, link.montage);
  }

  static MaybeError Apply(const action::SetMaskWeight& set, Character& character) {
    character.graph->mask_fades[set.fade].Command(character, set.weight,
                                                  FromSeconds(set.blend_time));
    return std::nullopt;
  }

  static MaybeError Apply(const action::SetLod& set, Character& character) {
    character.lod = set.lod;
    return std::nullopt;
  }

  MaybeError Apply(const action::TakePoseSnapshot& take, Character& character) {
    UpdateContext context = updater_.ContextFor(character);

    character.Replace(character.graph->snapshots[take.snapshot],
                      context.CapturePose(Moment::kLastTick));
    return std::nullopt;
  }

  MaybeError Apply(const action::SetState& set, Character& character) {
    const Result<Character> read =
        StateCodec().Read(plan_.states[set.state], character, updater_.capture_maker());
    if (!read.ok()) return read.error();
    ReplaceState(*read, epoch_, updater_.events(), character);
    return std::nullopt;
  }

  MontagePlayer MontagesOf(Character& character) {
    updater_.events().SetCharacter(character.id, character.this_step.epoch);
    return {character, updater_.events()};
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
  int epoch_ = 0;  // Of the command being applied.
  bool roster_changed_ = false;
};

// Whether the command cannot fail, and touches nothing but its own character.
bool IsPlain(const Command& command) {
  return command.slot != kNone && (std::holds_alternative<action::SetParameters>(command.action) ||
                                   std::holds_alternative<action::Move>(command.action));
}

// The end of the plain commands from `first` on whose characters come in order.
size_t EndOfPlainRun(std::span<const Command> commands, size_t first) {
  size_t end = first;
  for (int last = 0; end < commands.size() && IsPlain(commands[end]); ++end) {
    if (commands[end].slot < last) break;
    last = commands[end].slot;
  }
  return end;
}

void ApplyPlainRun(const Plan& plan, size_t first, size_t end, Executor* executor,
                   std::span<Character> characters) {
  const std::span<const Command> commands = plan.commands;
  // One character's commands all go to the part that has the first of them.
  const auto boundary_from = [&](size_t i) {
    while (i > first && i < end && commands[i].slot == commands[i - 1].slot) ++i;
    return i;
  };
  ParallelRange(executor, end - first).Run([&](size_t /*part*/, size_t offset, size_t count) {
    const size_t part_end = boundary_from(first + offset + count);
    for (size_t i = boundary_from(first + offset); i < part_end; ++i) {
      Character& character = characters[commands[i].slot];
      if (const auto* move = std::get_if<action::Move>(&commands[i].action)) {
        MoveCharacter(*move, character);
        continue;
      }
      const auto [list, from, to] = *std::get_if<action::SetParameters>(&commands[i].action);
      for (const auto [value, number] : plan.assignments[list].subspan(from, to - from)) {
        character.values[value] = number;
      }
    }
  });
}

}  // namespace

void ApplyCommands(const Plan& plan, Updater& updater, Executor* executor,
                   std::vector<Character>& characters, StepOutcome& outcome) {
  CommandRunner runner(plan, updater, characters, outcome);
  for (size_t i = 0; i < plan.commands.size();) {
    if (IsPlain(plan.commands[i])) {
      const size_t end = EndOfPlainRun(plan.commands, i);
      ApplyPlainRun(plan, i, end, executor, characters);
      i = end;
      continue;
    }
    const auto index = static_cast<int>(i++);
    if (MaybeError error = runner.Run(index)) {
      outcome.command_errors.push_back({index, *std::move(error)});
    }
  }
  runner.SettleRoster();
}

}  // namespace posewire
