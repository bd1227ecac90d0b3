// The weight of a mask that the game moves by command.
#pragma once

#include "core/runtime/expression/expression.h"
#include "core/runtime/fields.h"
#include "core/runtime/graph/character.h"

namespace posewire {

struct MaskFade {
  // Replaces any earlier fade. It starts in Advance(), once its condition holds.
  void Command(Character& character, double weight, Time blend_time) const;

  bool IsSettled(const Character& character) const {
    return !character.Get(pending) &&
           character.values[elapsed.index] == character.values[duration.index];
  }

  // Does nothing if it is settled.
  void Advance(Character& character, const Probes& probes, Time dt) const;

  double Weight(const Character& character) const {
    return IsSettled(character) ? character.Get(to) : WeightOnTheWay(character);
  }
  double WeightOnTheWay(const Character& character) const;

  Expression can_blend_in;
  Expression can_blend_out;
  Field<double> from;
  Field<double> to;
  Field<Time> elapsed;
  Field<Time> duration;
  Field<bool> pending;

  POSEWIRE_FIELDS(can_blend_in, can_blend_out, from, to, elapsed, duration, pending)
};

}  // namespace posewire
