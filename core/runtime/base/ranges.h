// Checks of numbers that come from outside. Each gives an error that names `field`, or none.
#pragma once

#include <string_view>

#include "core/runtime/base/error.h"
#include "core/runtime/math/quat.h"

namespace posewire {

// The largest coordinate or scale accepted anywhere, which keeps products of them finite.
inline constexpr double kLargestCoordinate = 1e9;

// The nearest point whose coordinates are within that.
inline Vec3 WithinWorld(const Vec3& point) {
  constexpr Vec3 kLimit{kLargestCoordinate, kLargestCoordinate, kLargestCoordinate};
  return Max(-kLimit, Min(point, kLimit));
}

MaybeError RangeError(std::string_view field, double number, double least, double most);
MaybeError PositiveError(std::string_view field, double number, double most);
// Each component must be within kLargestCoordinate.
MaybeError VectorError(std::string_view field, const Vec3& vector);
// The rotation must be finite and not zero; it need not have unit length.
MaybeError RotationError(std::string_view field, const Quat& rotation);

// Whether a session could have placed a character so.
bool IsPlacement(const Vec3& position, const Quat& rotation);

}  // namespace posewire
