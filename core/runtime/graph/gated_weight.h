// The weight of a mask that an expression drives, as far as its conditions let it.
#pragma once

#include "core/runtime/expression/expression.h"
#include "core/runtime/fields.h"
#include "core/runtime/graph/character.h"
#include "core/runtime/math/weight.h"

namespace posewire {

struct GatedWeight {
  // What `weight` holds before it is first driven.
  static constexpr double kUnset = -1;

  // Before the step's variables: sets how far the weight may move in this step.
  void ReadConditions(Character& character, const Probes& probes) const {
    const double now = character.Get(weight);
    const auto allows = [&](const Expression& condition) {
      return now < 0 || condition.Evaluate(character.values.data(), probes) != 0;
    };
    character.Set(least, allows(can_blend_out) ? 0 : now);
    character.Set(most, allows(can_blend_in) ? 1 : now);
  }

  // Updates the weight and returns it. It may be called any number of times in a step.
  double Drive(Character& character, const Probes& probes) const {
    character.Set(weight, Clamped(wanted.Evaluate(character.values.data(), probes),
                                  character.Get(least), character.Get(most)));
    return character.Get(weight);
  }

  Expression wanted;
  Expression can_blend_in;
  Expression can_blend_out;
  Field<double> weight;
  Field<double> least;
  Field<double> most;

  POSEWIRE_FIELDS(wanted, can_blend_in, can_blend_out, weight, least, most)
};

}  // namespace posewire
