// Transcendental functions that give the same bits everywhere, which those of the C library do not.
// They use only the operations that IEEE 754 rounds exactly, and are good to about 1e-15.
#pragma once

#include <numbers>

namespace posewire {

inline constexpr double kPi = std::numbers::pi;
inline constexpr double kRadiansPerDegree = kPi / 180;

// Of radians. Beyond 1e6 they lose accuracy but stay in [-1, 1]; NaN if `x` is not finite.
double Sin(double x);
double Cos(double x);

// In [-pi, pi]; 0 at the origin.
double Atan2(double y, double x);

double Exp2(double x);

// Minus infinity at 0, and NaN below it.
double Log2(double x);

}  // namespace posewire
