// Numbers as people write them.
#pragma once

#include <string>

#include "core/runtime/math/vec3.h"

namespace posewire {

// Such as "0.25" or "NaN", to that many significant digits.
std::string NumberText(double number, int digits = 7);
std::string VectorText(const Vec3& v);

}  // namespace posewire
