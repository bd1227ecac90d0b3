// Plays clips one after another, in an order that follows from the character's seed.
#pragma once

#include <algorithm>
#include <vector>

#include "core/runtime/base/hash.h"
#include "core/runtime/fields.h"
#include "core/runtime/nodes/fade_stack.h"

namespace posewire {

// Its players loop, so one that is chosen again simply plays on.
struct RandomNode final : SwitchingNode {
  void Decide(UpdateContext& context) const override {
    Character& character = context.character();
    if (!character.Get(chosen)) {
      character.Set(chosen, true);
      fades.FadeTo(character, Draw(character), 0, easing);
    } else if (context.RunsClocks()) {
      ChooseAtTheEnd(context);
    }
    fades.Advance(character, context.dt());
  }

  void Weigh(UpdateContext& context) const override { fades.Weigh(context); }
  void Settle(UpdateContext& context) const override {
    fades.Settle(context.character(), context.dt());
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

  std::vector<double> thresholds;  // By choice: its weight and all those before it.
  uint64_t salt = 0;               // So that two nodes choose apart.
  Time duration = 0;
  Easing easing = Easing::kDefault;
  FadeStack fades;
  Field<bool> chosen;
  Field<uint32_t> draws;  // It does not restart, or every entry would choose alike.

  POSEWIRE_FIELDS(thresholds, salt, duration, easing, fades, chosen, draws)

 private:
  int Draw(Character& character) const {
    const uint32_t seed = character.Get(character.graph->seed);
    const uint32_t count = character.Get(draws);
    character.Set(draws, count + 1);
    const uint64_t bits = HashInteger(count, HashInteger(seed != 0 ? seed : character.id, salt));
    const double drawn = static_cast<double>(bits >> 11) * 0x1p-53 * thresholds.back();
    return static_cast<int>(std::upper_bound(thresholds.begin(), thresholds.end() - 1, drawn) -
                            thresholds.begin());
  }

  void ChooseAtTheEnd(UpdateContext& context) const {
    Character& character = context.character();
    const int current = fades.Current(character);
    const ClipPlayer& player = context.PlayerOf(current);
    const Time fade = std::min(duration, player.length / 2);
    Time until_fade = player.length - fade - player.Position(character);
    if (until_fade <= 0) until_fade += player.length;
    if (until_fade > context.dt()) return;

    const int next = Draw(character);
    if (next == current) return;
    if (!fades.IsShowing(character, next)) context.RestartPlayer(next);
    if (fade == 0) character.this_step.jumps.at_start = true;
    fades.FadeTo(character, next, fade, easing);
  }
};

}  // namespace posewire
