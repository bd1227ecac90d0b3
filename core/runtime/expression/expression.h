// The small language in which a graph computes weights, rates and conditions.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "core/runtime/fields.h"
#include "core/runtime/math/vec3.h"

namespace posewire {

enum class ValueType : uint8_t { kNumber, kVector };

// Answers an expression's calls of functions that read a character's state.
class Probes {
 public:
  virtual double Probe(uint32_t index) const = 0;

 protected:
  ~Probes() = default;
};

// A compiled expression. Immutable; evaluating allocates nothing and gives the same bits on every
// CPU. Infinities and NaN pass through the inner steps as in C, and only the result is zeroed.
class Expression {
 public:
  // One step of the stack machine; see instructions.h.
  struct Instruction {
    uint8_t code = 0;
    uint32_t index = 0;
    double number = 0;

    POSEWIRE_FIELDS(code, index, number)
  };

  // The constant 0.
  Expression() = default;

  static Expression Constant(double number);
  static Expression Constant(const Vec3& vector);

  // The program must leave one value of that type on a stack that it does not overflow.
  static Expression FromProgram(std::vector<Instruction> program, ValueType type);

  ValueType type() const { return type_; }

  // True if the result depends on no value or probe.
  bool is_constant() const { return program_.empty(); }

  // That result, with a number in all three components.
  const Vec3& constant() const { return constant_; }

  // The result of an expression of type kNumber, or 0 if that is not finite. `values` is what the
  // scope's symbols index.
  double Evaluate(const double* values, const Probes& probes) const {
    if (program_.empty()) return constant_.x;
    return FiniteOrZero(factor_ != 0 ? values[factor_of_] * factor_ : RunNumber(values, probes));
  }

  // The result of any expression; a number stands for all three components. A component that is not
  // finite is 0.
  Vec3 EvaluateVector(const double* values, const Probes& probes) const {
    return program_.empty() ? constant_ : Run(values, probes);
  }

  POSEWIRE_FIELDS(program_, constant_, type_, factor_, factor_of_)

 private:
  // Adding 0 turns -0 into 0.
  static double FiniteOrZero(double x) { return std::isfinite(x) ? x + 0.0 : 0; }

  Vec3 Run(const double* values, const Probes& probes) const;
  double RunNumber(const double* values, const Probes& probes) const;
  void FindFactor();

  std::vector<Instruction> program_;
  Vec3 constant_;
  ValueType type_ = ValueType::kNumber;
  // Most rates and weights are one value times a constant, and need no machine. Otherwise 0.
  double factor_ = 0;
  uint32_t factor_of_ = 0;
};

}  // namespace posewire
