// The values that expressions read.
#pragma once

#include "core/runtime/expression/expression.h"
#include "core/runtime/fields.h"
#include "core/runtime/graph/character.h"

namespace posewire {

// The largest magnitude of a float parameter.
inline constexpr double kLargestParameter = 1e30;

// Games send -0 by accident, and neither the hash nor a saved whole number could tell it from 0.
inline double WithoutNegativeZero(double number) { return number + 0.0; }

enum class ParameterType : uint8_t { kFloat, kBool, kInt, kVector, kTrigger, kAngle };

struct Parameter {
  // An angle always is, since that is where it is wrapped.
  bool is_smoothed() const { return value != target; }
  bool takes_any_number() const {
    return type == ParameterType::kFloat || type == ParameterType::kAngle;
  }

  // Moves the value toward the target, or in a character's first step all the way.
  void Smooth(Character& character, Time dt) const;

  ParameterType type = ParameterType::kFloat;
  // Indices of the first field that expressions read, and of the first that the game sets.
  uint32_t value = 0;
  uint32_t target = 0;
  double half_life = 0;  // Seconds.
  double max_speed = 0;  // Per second.

  POSEWIRE_FIELDS(type, value, target, half_life, max_speed)
};

struct Variable {
  Expression expression;
  uint32_t value = 0;  // Index of its first field.
  bool is_angle = false;

  POSEWIRE_FIELDS(expression, value, is_angle)
};

}  // namespace posewire
