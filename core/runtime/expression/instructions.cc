#include "core/runtime/expression/instructions.h"

#include <array>
#include <cmath>
#include <numbers>

#include "core/runtime/math/portable.h"

namespace posewire {
namespace {

double Truth(bool holds) { return holds ? 1 : 0; }

// NaN if either is, whatever the order; the library's versions differ on that.
double Lesser(double a, double b) { return b < a || std::isnan(b) ? b : a; }
double Greater(double a, double b) { return b > a || std::isnan(b) ? b : a; }

double Signum(double x) { return std::isnan(x) ? x : Truth(x > 0) - Truth(x < 0); }

// The other leg of a right triangle whose hypotenuse is 1; NaN outside [-1, 1].
double OtherLeg(double x) { return std::sqrt((1 - x) * (1 + x)); }

// By repeated squaring, so that small whole powers are exact.
double WholePower(double base, int exponent) {
  double result = 1;
  for (int bits = std::abs(exponent); bits != 0; bits /= 2) {
    if (bits % 2 != 0) result *= base;
    base *= base;
  }
  return exponent < 0 ? 1 / result : result;
}

double Power(double base, double exponent) {
  if (exponent == 0.5) return std::sqrt(base);
  if (exponent != std::floor(exponent)) return Exp2(exponent * Log2(base));
  if (std::abs(exponent) <= 64) return WholePower(base, static_cast<int>(exponent));
  const double magnitude = Exp2(exponent * Log2(std::abs(base)));
  return base < 0 && std::abs(std::fmod(exponent, 2)) == 1 ? -magnitude : magnitude;
}

// An operation on numbers, whose operands start at `x`.
[[gnu::always_inline]] inline double Compute(Opcode code, const double* x) {
  // clang-format off
  switch (code) {
    case Opcode::kNegate: return -x[0];
    case Opcode::kNot: return Truth(x[0] == 0);
    case Opcode::kAbs: return std::abs(x[0]);
    case Opcode::kFloor: return std::floor(x[0]);
    case Opcode::kCeil: return std::ceil(x[0]);
    case Opcode::kRound: return std::round(x[0]);
    case Opcode::kSign: return Signum(x[0]);
    case Opcode::kSqrt: return std::sqrt(x[0]);
    case Opcode::kExp: return Exp2(x[0] * std::numbers::log2e);
    case Opcode::kLog: return Log2(x[0]) * std::numbers::ln2;
    case Opcode::kSin: return Sin(x[0]);
    case Opcode::kCos: return Cos(x[0]);
    case Opcode::kTan: return Sin(x[0]) / Cos(x[0]);
    case Opcode::kAsin: return Atan2(x[0], OtherLeg(x[0]));
    case Opcode::kAcos: return Atan2(OtherLeg(x[0]), x[0]);
    case Opcode::kAtan: return Atan2(x[0], 1);
    case Opcode::kDegrees: return x[0] / kRadiansPerDegree;
    case Opcode::kRadians: return x[0] * kRadiansPerDegree;
    case Opcode::kAdd: return x[0] + x[1];
    case Opcode::kSubtract: return x[0] - x[1];
    case Opcode::kMultiply: return x[0] * x[1];
    case Opcode::kDivide: return x[0] / x[1];
    case Opcode::kRemainder: return std::fmod(x[0], x[1]);
    case Opcode::kLess: return Truth(x[0] < x[1]);
    case Opcode::kLessOrEqual: return Truth(x[0] <= x[1]);
    case Opcode::kGreater: return Truth(x[0] > x[1]);
    case Opcode::kGreaterOrEqual: return Truth(x[0] >= x[1]);
    case Opcode::kEqual: return Truth(x[0] == x[1]);
    case Opcode::kNotEqual: return Truth(x[0] != x[1]);
    case Opcode::kAnd: return Truth(x[0] != 0 && x[1] != 0);
    case Opcode::kOr: return Truth(x[0] != 0 || x[1] != 0);
    case Opcode::kMin: return Lesser(x[0], x[1]);
    case Opcode::kMax: return Greater(x[0], x[1]);
    case Opcode::kPow: return Power(x[0], x[1]);
    case Opcode::kAtan2: return Atan2(x[0], x[1]);
    case Opcode::kClamp: return Lesser(Greater(x[0], x[1]), x[2]);
    case Opcode::kLerp: return Lerp(x[0], x[1], x[2]);
    case Opcode::kSelect: return x[0] != 0 ? x[1] : x[2];
    default: return 0;
  }
  // clang-format on
}

Vec3 VectorAt(const double* x) { return {x[0], x[1], x[2]}; }

// These take the stack's first free place, and return the new one.
double* PushVector(double* top, const Vec3& v) {
  top[0] = v.x;
  top[1] = v.y;
  top[2] = v.z;
  return top + 3;
}

double* ComputeEach(Opcode code, double* top) {
  const std::ptrdiff_t count = OperandCount(code);
  double* const first = top - 3 * count;
  for (int axis = 0; axis < 3; ++axis) {
    std::array<double, 3> operands{};
    for (std::ptrdiff_t i = 0; i < count; ++i) operands[i] = first[3 * i + axis];
    first[axis] = Compute(code, operands.data());
  }
  return first + 3;
}

double* ComputeOnVectors(Opcode code, uint32_t index, double* top) {
  switch (code) {
    case Opcode::kSplat:
      return PushVector(top - 1, {top[-1], top[-1], top[-1]});
    case Opcode::kComponent:
      top[-3] = (top - 3)[index];
      return top - 2;
    case Opcode::kLength:
      top[-3] = Length(VectorAt(top - 3));
      return top - 2;
    case Opcode::kDot:
      top[-6] = Dot(VectorAt(top - 6), VectorAt(top - 3));
      return top - 5;
    case Opcode::kNormalize:
      return PushVector(top - 3, NormalizedOr(VectorAt(top - 3), {}));
    default:
      return ComputeEach(static_cast<Opcode>(index), top);
  }
}

}  // namespace

// The parser emits only programs that push every operand before they use it.
// NOLINTBEGIN(clang-analyzer-*)
Vec3 Execute(std::span<const Expression::Instruction> program, const double* values,
             const Probes* probes) {
  std::array<double, kExpressionStackSize> stack;
  stack[0] = 0;
  double* top = stack.data();
  for (const Expression::Instruction& instruction : program) {
    const auto code = static_cast<Opcode>(instruction.code);
    if (code == Opcode::kLoad) {
      *top++ = values[instruction.index];
    } else if (code == Opcode::kConstant) {
      *top++ = instruction.number;
    } else if (code >= Opcode::kNegate) {
      top -= OperandCount(code);
      *top = Compute(code, top);
      ++top;
    } else if (code == Opcode::kProbe) {
      *top++ = probes->Probe(instruction.index);
    } else {
      top = ComputeOnVectors(code, instruction.index, top);
    }
  }
  return top - stack.data() == 3 ? VectorAt(stack.data()) : Vec3{stack[0], stack[0], stack[0]};
}
// NOLINTEND(clang-analyzer-*)

}  // namespace posewire
