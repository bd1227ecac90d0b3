// The small language in which a graph computes weights, rates and conditions.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/math/vec3.h"

namespace posewire {

enum class ValueType : uint8_t { kNumber, kVector };

// Where a named value lives among a character's numbers. A vector takes three in a row.
struct Symbol {
  uint32_t index = 0;
  ValueType type = ValueType::kNumber;
};

// What the names in an expression mean. Failures are shown to the user, so they should name the
// cause and the nearest valid name.
class ExpressionScope {
 public:
  virtual ~ExpressionScope() = default;

  virtual absl::StatusOr<Symbol> FindValue(std::string_view name) = 0;

  // The functions that the scope adds to the built-in ones, such as `montage_playing`. They take
  // only quoted names, and give a number.
  virtual std::span<const std::string> probe_names() const = 0;

  // Binds a call of one of those functions, and returns the number under which Probes answers it.
  virtual absl::StatusOr<uint32_t> BindProbe(std::string_view function,
                                             std::span<const std::string> arguments) = 0;
};

// Answers the calls that ExpressionScope::BindProbe bound.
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
  static constexpr size_t kMaxLength = 4096;  // Characters.
  static constexpr int kMaxDepth = 64;        // Levels of nesting.

  // The constant 0.
  Expression() = default;

  static Expression Constant(double number);
  static Expression Constant(const Vec3& vector);

  // A failure is INVALID_ARGUMENT, with a message that gives the cause and the place in the text.
  static absl::StatusOr<Expression> Parse(std::string_view text, ExpressionScope& scope);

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

  // One step of the stack machine; see instructions.h.
  struct Instruction {
    uint8_t code = 0;
    uint32_t index = 0;
    double number = 0;
  };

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
