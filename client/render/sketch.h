// Small line drawings made of text.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/runtime/math/vec3.h"

namespace posewire {

// The world seen from the side: +Z is to the right, and the ground is the bottom row. What falls
// outside is left out.
class Sketch {
 public:
  // `middle_z` and `width` are in metres.
  Sketch(double middle_z, double width, std::string caption);

  // A stroke of `-`, `|`, `/` or `\`, as it slopes; or of `pen`, if that is given.
  void Line(const Vec3& from, const Vec3& to, char pen = '\0');
  // ASCII text, centred on the point.
  void Stamp(const Vec3& at, std::string_view text);

  // The sketches from left to right, each over its caption, without the empty sky above them all.
  static std::string SideBySide(std::span<const Sketch> sketches, size_t indent);

 private:
  double ColumnOf(const Vec3& point) const;
  static double RowOf(const Vec3& point);
  void Put(double column, double row, char mark);

  double left_z_;
  std::string caption_;
  std::vector<std::string> rows_;  // From the ground up.
};

}  // namespace posewire
