#include "core/runtime/math/portable.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace posewire {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// The Taylor series of cos(x) for `first` 1, or of sin(x) / x for 2, where |x| <= pi / 4.
template <int kFirst>
double AlternatingSeries(double x) {
  const double square = x * x;
  double sum = 1;
#pragma GCC unroll 8
  for (int n = kFirst + 14; n >= kFirst; n -= 2) sum = 1 - sum * square * (1.0 / (n * (n + 1)));
  return sum;
}

// sin(x + quarter_turns * pi / 2).
double ShiftedSine(double x, int quarter_turns) {
  if (!std::isfinite(x)) return kNan;
  if (std::abs(x) > 1e6) x = std::fmod(x, 2 * kPi);
  // Pi / 2 in two parts; the first has 33 bits, so that its multiples here are exact.
  constexpr double kHigh = 0x1.921fb544p+0;
  constexpr double kLow = 0x1.0b4611a626331p-34;
  const double quarters = std::floor(x * (2 / kPi) + 0.5);
  const double rest = (x - quarters * kHigh) - quarters * kLow;
  const int quadrant = (static_cast<int>(quarters) + quarter_turns) & 3;
  const double value =
      (quadrant & 1) != 0 ? AlternatingSeries<1>(rest) : rest * AlternatingSeries<2>(rest);
  return quadrant >= 2 ? -value : value;
}

// x + x^3 / 3 + x^5 / 5 + ..., with `square` in place of x^2, where |x| <= 0.2.
double OddSeries(double x, double square) {
  double sum = 0;
#pragma GCC unroll 12
  for (int n = 23; n >= 1; n -= 2) sum = 1.0 / n + sum * square;
  return x * sum;
}

// For x in [0, 1]. Halving the angle twice brings it into the series' range.
double ArcTangent(double x) {
  for (int i = 0; i < 2; ++i) x /= 1 + std::sqrt(1 + x * x);
  return 4 * OddSeries(x, -x * x);
}

}  // namespace

double Sin(double x) { return ShiftedSine(x, 0); }
double Cos(double x) { return ShiftedSine(x, 1); }

double Atan2(double y, double x) {
  if (std::isnan(x) || std::isnan(y)) return kNan;
  if (x == 0 && y == 0) return 0;
  const double across = std::abs(x);
  const double up = std::abs(y);
  double angle = up <= across ? ArcTangent(up / across) : kPi / 2 - ArcTangent(across / up);
  if (x < 0) angle = kPi - angle;
  return y < 0 ? -angle : angle;
}

double Exp2(double x) {
  if (std::isnan(x)) return kNan;
  x = std::clamp(x, -1100.0, 1100.0);
  const double whole = std::floor(x + 0.5);
  const double rest = (x - whole) * std::numbers::ln2;
  double sum = 1;
#pragma GCC unroll 14
  for (int n = 14; n >= 1; --n) sum = 1 + sum * rest * (1.0 / n);
  return std::ldexp(sum, static_cast<int>(whole));
}

double Log2(double x) {
  if (x == 0) return -std::numeric_limits<double>::infinity();
  if (!(x > 0)) return kNan;
  if (std::isinf(x)) return x;
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa < std::numbers::sqrt2 / 2) {
    mantissa *= 2;
    --exponent;
  }
  const double ratio = (mantissa - 1) / (mantissa + 1);
  return exponent + 2 * OddSeries(ratio, ratio * ratio) / std::numbers::ln2;
}

}  // namespace posewire
