#include "core/runtime/graph/parameters.h"

#include <algorithm>

#include "core/runtime/math/angle.h"
#include "core/runtime/math/portable.h"

namespace posewire {

void Parameter::Smooth(Character& character, Time dt) const {
  const auto read = [&](uint32_t index) {
    return type == ParameterType::kVector ? character.Get(Field<Vec3>{index})
                                          : Vec3{character.values[index]};
  };
  const auto wrapped = [&](const Vec3& v) {
    return type == ParameterType::kAngle ? Vec3{WrappedDegrees(v.x)} : v;
  };
  const Vec3 goal = wrapped(read(target));
  const Vec3 gap = wrapped(read(value) - goal);
  const double distance = Length(gap);
  if (distance == 0) return;

  double left = half_life > 0 ? distance * Exp2(-ToSeconds(dt) / half_life) : 0;
  if (max_speed > 0) left = std::max(left, distance - max_speed * ToSeconds(dt));
  // It arrives in the end, so that `speed == 0` comes to hold.
  constexpr double kArrived = 1e-6;
  if (left < kArrived || character.this_step.spawned) left = 0;

  const Vec3 smoothed = wrapped(goal + gap * (left / distance));
  if (type == ParameterType::kVector) {
    character.Set(Field<Vec3>{value}, smoothed);
  } else {
    character.values[value] = smoothed.x;
  }
}

}  // namespace posewire
