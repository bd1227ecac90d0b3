#include "core/runtime/math/decompose.h"

#include <array>
#include <cmath>

namespace posewire {
namespace {

using Axes = std::array<Vec3, 3>;

// Right-handed unit axes along the given ones, made up where those have no length.
Axes Orthonormal(const Axes& axes) {
  int first = 0;
  for (int i = 1; i < 3; ++i) {
    if (Length(axes[i]) > Length(axes[first])) first = i;
  }
  const int second = (first + 1) % 3;
  const int third = (first + 2) % 3;
  Axes unit;
  unit[first] = NormalizedOr(axes[first], {1, 0, 0});
  const Vec3 from_third = NormalizedOr(Cross(axes[third], unit[first]), Perpendicular(unit[first]));
  unit[second] =
      NormalizedOr(axes[second] - unit[first] * Dot(axes[second], unit[first]), from_third);
  unit[third] = Cross(unit[first], unit[second]);
  return unit;
}

// Each branch is the quaternion times one of its components; the largest loses least to rounding.
Quat RotationOf(const Axes& axes) {
  const auto& [x, y, z] = axes;
  if (x.x + y.y + z.z > 0) {
    return Normalized({y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z});
  }
  if (x.x >= y.y && x.x >= z.z) {
    return Normalized({1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y});
  }
  if (y.y >= z.z) return Normalized({x.y + y.x, 1 + y.y - x.x - z.z, y.z + z.y, z.x - x.z});
  return Normalized({z.x + x.z, y.z + z.y, 1 + z.z - x.x - y.y, x.y - y.x});
}

bool AtRightAngles(const Vec3& a, const Vec3& b, double tolerance) {
  return !(std::abs(Dot(a, b)) > tolerance * Length(a) * Length(b));
}

void Mix(Vec3& a, Vec3& b, double cosine, double sine) {
  const Vec3 mixed = a * cosine - b * sine;
  b = a * sine + b * cosine;
  a = mixed;
}

}  // namespace

Affine FromColumns(std::span<const double> numbers) {
  const auto column = [&](size_t i) {
    return Vec3{numbers[4 * i], numbers[4 * i + 1], numbers[4 * i + 2]};
  };
  return {column(0), column(1), column(2), column(3)};
}

Transform Decompose(const Affine& matrix) {
  const double handedness = Determinant(matrix) < 0 ? -1 : 1;
  return {matrix.position,
          RotationOf(Orthonormal({matrix.x * handedness, matrix.y, matrix.z})),
          {Length(matrix.x) * handedness, Length(matrix.y), Length(matrix.z)}};
}

std::optional<ShearedTransform> DecomposeSheared(const Affine& matrix) {
  constexpr double kRounding = 1e-4;
  if (AtRightAngles(matrix.x, matrix.y, kRounding) &&
      AtRightAngles(matrix.y, matrix.z, kRounding) &&
      AtRightAngles(matrix.z, matrix.x, kRounding)) {
    return std::nullopt;
  }
  // One-sided Jacobi: finds the rotation `turn` for which `matrix * turn` has no shear.
  Axes axes{matrix.x, matrix.y, matrix.z};
  Axes turn{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};
  for (int step = 0; step < 60; ++step) {
    const int i = step % 3;
    const int j = (step + 1) % 3;
    if (AtRightAngles(axes[i], axes[j], 1e-15)) continue;
    const double zeta =
        (Dot(axes[j], axes[j]) - Dot(axes[i], axes[i])) / (2 * Dot(axes[i], axes[j]));
    const double tangent = std::copysign(1.0, zeta) / (std::abs(zeta) + std::sqrt(1 + zeta * zeta));
    const double cosine = 1 / std::sqrt(1 + tangent * tangent);
    Mix(axes[i], axes[j], cosine, cosine * tangent);
    Mix(turn[i], turn[j], cosine, cosine * tangent);
  }
  return ShearedTransform{Decompose({axes[0], axes[1], axes[2], matrix.position}),
                          {.rotation = Inverse(RotationOf(turn))}};
}

}  // namespace posewire
