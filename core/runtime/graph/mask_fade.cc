#include "core/runtime/graph/mask_fade.h"

#include <algorithm>

namespace posewire {

void MaskFade::Command(Character& character, double weight, Time blend_time) const {
  const double present = Weight(character);
  character.Set(from, present);
  character.Set(to, weight);
  character.Set(elapsed, 0);
  character.Set(duration, blend_time);
  character.Set(pending, weight != present);
}

void MaskFade::Advance(Character& character, const Probes& probes, Time dt) const {
  if (character.Get(pending)) {
    const Expression& may_start =
        character.Get(to) > character.Get(from) ? can_blend_in : can_blend_out;
    if (may_start.Evaluate(character.values.data(), probes) == 0) return;
    character.Set(pending, false);
  }
  character.Set(elapsed, std::min(character.Get(elapsed) + dt, character.Get(duration)));
}

double MaskFade::WeightOnTheWay(const Character& character) const {
  if (character.Get(pending)) return character.Get(from);
  if (character.Get(elapsed) >= character.Get(duration)) return character.Get(to);
  return Lerp(character.Get(from), character.Get(to),
              Ratio(character.Get(elapsed), character.Get(duration)));
}

}  // namespace posewire
