#include "core/runtime/base/text.h"

#include <array>
#include <charconv>
#include <cmath>

namespace posewire {

std::string NumberText(double number, int digits) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "infinity" : "-infinity";
  std::array<char, 32> text{};
  char* const end = text.data() + text.size();
  return {text.data(),
          std::to_chars(text.data(), end, number, std::chars_format::general, digits).ptr};
}

std::string VectorText(const Vec3& v) {
  return "[" + NumberText(v.x) + ", " + NumberText(v.y) + ", " + NumberText(v.z) + "]";
}

}  // namespace posewire
