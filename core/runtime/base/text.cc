#include "core/runtime/base/text.h"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>

namespace posewire {

std::string NumberText(double number, int digits) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "infinity" : "-infinity";
  std::array<char, 32> text{};
#ifdef __wasm__
  // The tables of to_chars() would be a third of a browser's download, and there is one locale.
  std::snprintf(text.data(), text.size(), "%.*g", digits, number);
  return text.data();
#else
  char* const end = text.data() + text.size();
  return {text.data(),
          std::to_chars(text.data(), end, number, std::chars_format::general, digits).ptr};
#endif
}

std::string VectorText(const Vec3& v) {
  return "[" + NumberText(v.x) + ", " + NumberText(v.y) + ", " + NumberText(v.z) + "]";
}

}  // namespace posewire
