#include "core/runtime/base/ranges.h"

#include <cmath>

#include "core/runtime/base/text.h"

namespace posewire {
namespace {

[[gnu::cold]] Error OutOfRange(std::string_view field, const std::string& range, double number) {
  return {Reason::kInvalidField, std::string(field),
          "must be " + range + ", but is " + NumberText(number)};
}

}  // namespace

MaybeError RangeError(std::string_view field, double number, double least, double most) {
  if (number >= least && number <= most) return std::nullopt;
  return OutOfRange(field, "from " + NumberText(least) + " to " + NumberText(most), number);
}

MaybeError PositiveError(std::string_view field, double number, double most) {
  if (number > 0 && number <= most) return std::nullopt;
  return OutOfRange(field, "above 0 and at most " + NumberText(most), number);
}

MaybeError VectorError(std::string_view field, const Vec3& vector) {
  for (const double component : {vector.x, vector.y, vector.z}) {
    if (std::abs(component) <= kLargestCoordinate) continue;
    return RangeError(field, component, -kLargestCoordinate, kLargestCoordinate);
  }
  return std::nullopt;
}

MaybeError RotationError(std::string_view field, const Quat& rotation) {
  const double squared_length = Dot(rotation, rotation);
  if (std::isfinite(squared_length) && squared_length >= 1e-12) return std::nullopt;
  return Error{Reason::kInvalidField, std::string(field),
               std::isfinite(squared_length)
                   ? "is all zeros, which is no rotation; the identity is [0, 0, 0, 1]"
                   : "must be finite, but holds " + NumberText(squared_length)};
}

bool IsPlacement(const Vec3& position, const Quat& rotation) {
  return !VectorError("", position) && std::abs(Dot(rotation, rotation) - 1) < 1e-4;
}

}  // namespace posewire
