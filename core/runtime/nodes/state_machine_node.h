// Shows one state at a time, and moves between states by transitions.
#pragma once

#include <optional>
#include <vector>

#include "core/runtime/fields.h"
#include "core/runtime/graph/inertia.h"
#include "core/runtime/nodes/fade_stack.h"

namespace posewire {

struct StateMachineNode final : SwitchingNode {
  struct State {
    Subgraph subgraph;
    std::vector<int> exits;  // The transitions that leave it, in order.

    POSEWIRE_FIELDS(subgraph, exits)
  };

  struct Transition {
    int to = 0;
    Expression when;
    Time duration = 0;
    std::optional<bool> restart;
    bool stop_montages = false;
    Easing easing = Easing::kDefault;
    bool inertial = false;

    POSEWIRE_FIELDS(to, when, duration, restart, stop_montages, easing, inertial)
  };

  void Decide(UpdateContext& context) const override {
    const int current = fades.Current(context.character());
    Announce(context, current);
    for (const int index : states[current].exits) {
      if (context.Number(transitions[index].when) == 0) continue;
      Take(context, transitions[index], current);
      break;
    }
    fades.Advance(context.character(), context.dt());
  }

  void Weigh(UpdateContext& context) const override { fades.Weigh(context); }

  void Settle(UpdateContext& context) const override {
    fades.Settle(context.character(), context.dt());
    if (has_inertia) inertia.Advance(context.character(), context.dt());
  }

  void Release(UpdateContext& context) const override {
    if (!context.character().Get(entered)) return;
    context.character().Set(entered, false);
    context.Send(EventKind::kStateExited, names[fades.Current(context.character())]);
  }

  PoseId Emit(Emitter& emitter) const override {
    const PoseId pose = fades.Emit(emitter);
    return has_inertia ? inertia.Emit(emitter, pose) : pose;
  }

  int CurrentChild(const Character& character) const override { return fades.Current(character); }
  Time TimeInChild(const Character& character) const override {
    return fades.TimeInCurrent(character);
  }

  void Describe(const Character& character, Description& description) const override {
    description.Add("state", names[fades.Current(character)]);
    fades.Describe(character, description);
    if (has_inertia) inertia.Describe(character, description);
  }

  bool has_inertia = false;
  NameTable names;
  std::vector<State> states;
  std::vector<Transition> transitions;
  FadeStack fades;
  Inertia inertia;
  Field<bool> entered;  // The game has been told of the current state's entry.

  POSEWIRE_FIELDS(has_inertia, names, states, transitions, fades, inertia, entered)

 private:
  void Announce(UpdateContext& context, int state) const {
    if (context.character().Get(entered) || !context.IsActive()) return;
    context.character().Set(entered, true);
    context.Send(EventKind::kStateEntered, names[state]);
  }

  void Take(UpdateContext& context, const Transition& transition, int from) const {
    Character& character = context.character();
    const Subgraph& target = states[transition.to].subgraph;
    const bool showing = fades.IsShowing(character, transition.to);
    const bool starts_over =
        showing && transition.restart.value_or(from == transition.to || target.holds_one_shot ||
                                               context.WouldRestartOneShot(target.nodes));
    Release(context);

    // Each of these reads the machine's last pose, so it comes before any other change.
    if (transition.duration == 0) {
      if (has_inertia) inertia.Cancel(character);
      character.this_step.jumps.at_start = true;
    } else if (transition.inertial) {
      inertia.Start(context, transition.duration);
    } else if (starts_over) {
      fades.Freeze(character, context.CapturePose(Moment::kLastTick));
      if (has_inertia) inertia.Cancel(character);
    }

    if (!showing || starts_over) context.Restart(target.nodes);
    fades.FadeTo(character, transition.to, transition.inertial ? 0 : transition.duration,
                 transition.easing);
    if (transition.stop_montages) context.StopMontages(transition.duration);
    Announce(context, transition.to);
  }
};

}  // namespace posewire
