// The stack machine that runs expressions. Its stack holds doubles; a vector takes three.
#pragma once

#include <cstdint>
#include <span>

#include "core/runtime/expression/expression.h"

namespace posewire {

enum class Opcode : uint8_t {
  // These push one number.
  kConstant,  // `number`.
  kLoad,      // The value at `index`.
  kProbe,     // The answer to probe `index`.

  // These work on vectors.
  kSplat,      // Turns a number into a vector of three copies.
  kComponent,  // Keeps component `index`.
  kEach,       // Applies the operation `index`, one of those below, to each component.
  kLength,
  kDot,
  kNormalize,

  // One number in, one out.
  kNegate,
  kNot,
  kAbs,
  kFloor,
  kCeil,
  kRound,
  kSign,
  kSqrt,
  kExp,
  kLog,
  kSin,
  kCos,
  kTan,
  kAsin,
  kAcos,
  kAtan,
  kDegrees,
  kRadians,

  // Two numbers in, one out.
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,
  kEqual,
  kNotEqual,
  kAnd,
  kOr,
  kMin,
  kMax,
  kPow,
  kAtan2,

  // Three numbers in, one out.
  kClamp,
  kLerp,
  kSelect,
};

// The most numbers that a program may hold at once.
inline constexpr int kExpressionStackSize = 512;

// How many operands an operation from kLength on takes.
constexpr int OperandCount(Opcode code) {
  if (code >= Opcode::kClamp) return 3;
  return code >= Opcode::kAdd || code == Opcode::kDot ? 2 : 1;
}

// Runs a whole program. A result that is a number fills all three components. `values` and `probes`
// may be null if the program uses none.
Vec3 Execute(std::span<const Expression::Instruction> program, const double* values,
             const Probes* probes);

}  // namespace posewire
