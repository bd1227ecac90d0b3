// Clips that play in place of others while a condition holds.
#pragma once

#include <algorithm>
#include <span>

#include "core/runtime/fields.h"
#include "core/runtime/graph/character.h"
#include "core/runtime/graph/easing.h"

namespace posewire {

struct ClipSet {
  bool Holds(const Character& character, const Probes& probes) const {
    return when.Evaluate(character.values.data(), probes) != 0;
  }
  // Fades its weight, or in a character's first step sets it.
  void Advance(Character& character, const Probes& probes, Time dt) const {
    const double before = character.Get(weight);
    const Time fade = character.this_step.spawned ? 0 : blend_time;
    character.Set(weight, Faded(before, Holds(character, probes), dt, fade));
    if (fade == 0 && character.Get(weight) != before) character.this_step.jumps.at_start = true;
  }

  Expression when;
  Time blend_time = 0;
  Field<double> weight;

  POSEWIRE_FIELDS(when, blend_time, weight)
};

// What a set plays in place of something. Its owner says what `index` counts.
struct ClipVariant {
  int index = 0;
  Field<double> set_weight;

  POSEWIRE_FIELDS(index, set_weight)
};

// Calls `visit(index, weight)` for each variant and then for the original, with weights that sum to
// 1. The variants are in order of precedence, and each gets no more than the earlier ones leave.
template <typename Visit>
void ForEachVariant(const Character& character, std::span<const ClipVariant> variants, int original,
                    Visit visit) {
  double left = 1;
  for (const ClipVariant& variant : variants) {
    const double weight = std::min(character.Get(variant.set_weight), left);
    left -= weight;
    visit(variant.index, weight);
  }
  visit(original, left);
}

}  // namespace posewire
