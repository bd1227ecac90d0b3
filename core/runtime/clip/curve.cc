#include "core/runtime/clip/curve.h"

#include <algorithm>

#include "core/runtime/math/vec3.h"

namespace posewire {

double Curve::At(double time) const {
  const auto next = std::upper_bound(keys.begin(), keys.end(), time,
                                     [](double t, const Key& key) { return t < key.time; });
  if (next == keys.begin()) return next->value;
  const Key& key = *(next - 1);
  if (next == keys.end() || key.interpolation == Interpolation::kConstant) return key.value;
  const double span = next->time - key.time;
  const double share = (time - key.time) / span;
  if (key.interpolation == Interpolation::kLinear) return Lerp(key.value, next->value, share);
  return Hermite(key.value, key.leave_tangent * span, next->value, next->arrive_tangent * span,
                 share);
}

}  // namespace posewire
