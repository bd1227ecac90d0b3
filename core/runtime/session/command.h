// What a game tells a character, with every name resolved to an index into its graph.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "core/runtime/base/error.h"
#include "core/runtime/fields.h"
#include "core/runtime/graph/compiled_graph.h"
#include "core/runtime/pose/kernels.h"

namespace posewire {

namespace action {

struct Spawn {
  int graph = 0;  // Index into Plan::graphs.
  bool local_human_player = false;
  bool apply_root_motion = false;
  float scale = 1;
  uint32_t seed = 0;

  POSEWIRE_FIELDS(graph, local_human_player, apply_root_motion, scale, seed)
};

struct Despawn {
  POSEWIRE_FIELDS()
};

struct SwapGraph {
  int graph = 0;
  double blend_time = 0;  // Seconds.

  POSEWIRE_FIELDS(graph, blend_time)
};

// A range of one of the lists in Plan::assignments.
struct SetParameters {
  int list = 0;
  int first = 0;
  int end = 0;

  POSEWIRE_FIELDS(list, first, end)
};

struct Move {
  Placement placement;  // Its rotation need not have unit length.
  bool has_position = false;
  bool has_rotation = false;
  bool teleport = false;

  POSEWIRE_FIELDS(placement, has_position, has_rotation, teleport)
};

struct PlayMontage {
  int montage = 0;
  int section = 0;
  double rate = 1;
  double start_time = 0;  // Seconds.

  POSEWIRE_FIELDS(montage, section, rate, start_time)
};

struct SetMontageRate {
  int montage = 0;
  double rate = 1;

  POSEWIRE_FIELDS(montage, rate)
};

struct SetWarpTarget {
  int target = 0;
  Placement placement;  // Its rotation need not have unit length.
  bool has_position = false;
  bool has_rotation = false;
  // The slot of the character that it is relative to; kNone if that one is not there.
  std::optional<int> anchor;

  POSEWIRE_FIELDS(target, placement, has_position, has_rotation, anchor)
};

struct StopMontage {
  int montage = 0;
  std::optional<double> blend_out;  // Seconds; by default, the montage's.

  POSEWIRE_FIELDS(montage, blend_out)
};

struct JumpToSection {
  int montage = 0;
  int section = 0;

  POSEWIRE_FIELDS(montage, section)
};

struct SetNextSection {
  int montage = 0;
  int section = 0;
  int next = kNoSection;

  POSEWIRE_FIELDS(montage, section, next)
};

struct SetMaskWeight {
  int fade = 0;  // Index into CompiledGraph::mask_fades.
  double weight = 0;
  double blend_time = 0;  // Seconds.

  POSEWIRE_FIELDS(fade, weight, blend_time)
};

struct SetLod {
  int lod = 0;

  POSEWIRE_FIELDS(lod)
};

struct TakePoseSnapshot {
  int snapshot = 0;

  POSEWIRE_FIELDS(snapshot)
};

struct SetState {
  int state = 0;  // Index into Plan::states.

  POSEWIRE_FIELDS(state)
};

// Each finds a number that is out of range. The other actions have none.
MaybeError CheckNumbers(const Spawn& spawn);
MaybeError CheckNumbers(const SwapGraph& swap);
MaybeError CheckNumbers(const Move& move);
MaybeError CheckNumbers(const SetWarpTarget& set);
MaybeError CheckNumbers(const SetMontageRate& set);
MaybeError CheckNumbers(const PlayMontage& play);
MaybeError CheckNumbers(const StopMontage& stop);
MaybeError CheckNumbers(const SetMaskWeight& set);

}  // namespace action

// The first stands for none, and no plan that is applied has it.
using Action = std::variant<std::monostate, action::Spawn, action::Despawn, action::SwapGraph,
                            action::SetParameters, action::Move, action::PlayMontage,
                            action::StopMontage, action::JumpToSection, action::SetNextSection,
                            action::SetMaskWeight, action::SetLod, action::TakePoseSnapshot,
                            action::SetState, action::SetMontageRate, action::SetWarpTarget>;

struct Command {
  uint64_t character = 0;
  // As a Roster gives it. With kNone the command fails alone, and its indices are not read.
  int slot = kNone;
  Action action;

  POSEWIRE_FIELDS(character, slot, action)
};

// A number for one of a character's values, which its field allows.
struct Assignment {
  uint32_t value = 0;
  double number = 0;

  POSEWIRE_FIELDS(value, number)
};

// A step's commands, checked before any is applied.
struct Plan {
  std::vector<Command> commands;
  // Several lists, so that several threads can fill them.
  std::vector<std::span<const Assignment>> assignments;
  std::vector<GraphHandle> graphs;
  std::vector<std::string_view> states;  // Each is checked as it is applied, and fails alone.
};

}  // namespace posewire
