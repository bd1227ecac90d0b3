// FBX's Euler angles, which are degrees about X, Y and Z.
#pragma once

#include <array>

#include "core/runtime/math/quat.h"

namespace posewire {

// The axes, from the one that turns first.
using EulerOrder = std::array<int, 3>;

inline constexpr EulerOrder kXyzOrder = {0, 1, 2};

// From a RotationOrder property. The spheric order and unknown ones are XYZ.
EulerOrder EulerOrderOf(double rotation_order);

Quat FromEuler(const Vec3& degrees, const EulerOrder& order = kXyzOrder);

// The middle angle is within 90 degrees of 0.
Vec3 ToEuler(const Quat& rotation, const EulerOrder& order);

}  // namespace posewire
