// Shows one of several inputs, with a cross-fade.
#pragma once

#include <algorithm>

#include "core/runtime/fields.h"
#include "core/runtime/nodes/fade_stack.h"

namespace posewire {

struct SelectNode final : SwitchingNode {
  void Decide(UpdateContext& context) const override {
    Character& character = context.character();
    const auto chosen = static_cast<int>(std::clamp<double>(context.Number(by), 0, last_input));
    if (chosen != fades.Current(character)) {
      // There is nothing to fade from until the node has shown something.
      const Time fade = character.Get(shown) ? duration : 0;
      if (restart) context.RestartIdleNodesBehind(chosen);
      if (fade == 0) character.this_step.jumps.at_start = true;
      fades.FadeTo(character, chosen, fade, easing);
    }
    fades.Advance(character, context.dt());
    character.Set(shown, true);
  }

  void Weigh(UpdateContext& context) const override { fades.Weigh(context); }
  void Settle(UpdateContext& context) const override {
    fades.Settle(context.character(), context.dt());
  }
  void Release(UpdateContext& context) const override {
    if (!context.IsRunning()) context.character().Set(shown, false);
  }
  PoseId Emit(Emitter& emitter) const override { return fades.Emit(emitter); }

  int CurrentChild(const Character& character) const override { return fades.Current(character); }
  Time TimeInChild(const Character& character) const override {
    return fades.TimeInCurrent(character);
  }

  void Describe(const Character& character, Description& description) const override {
    description.Add("chosen", std::to_string(fades.Current(character)));
    fades.Describe(character, description);
  }

  Expression by;
  int last_input = 0;
  Time duration = 0;
  Easing easing = Easing::kDefault;
  bool restart = false;
  FadeStack fades;
  Field<bool> shown;  // It ran in the previous step.

  POSEWIRE_FIELDS(by, last_input, duration, easing, restart, fades, shown)
};

}  // namespace posewire
