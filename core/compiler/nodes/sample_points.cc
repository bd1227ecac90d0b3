#include "core/compiler/nodes/sample_points.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/base/messages.h"

namespace posewire {

std::optional<BlendField> BuildBlendField(const std::vector<Point2>& points,
                                          std::string_view x_field, std::string_view y_field,
                                          NodeBuilder& builder) {
  if (points.empty() || points.size() > BlendField::kMaxSamples) {
    builder.Fail("samples", absl::StrCat("needs from 1 to ", BlendField::kMaxSamples,
                                         " samples, but has ", points.size()));
    return std::nullopt;
  }
  constexpr double kLeastGap = 1e-6;
  bool valid = true;
  for (size_t i = 0; i < points.size(); ++i) {
    const Point2& point = points[i];
    const std::string path = ItemPath("samples", i);
    valid &=
        builder.Check(CheckRange(x_field, point.x, -kLargestCoordinate, kLargestCoordinate), path);
    valid &=
        builder.Check(CheckRange(y_field, point.y, -kLargestCoordinate, kLargestCoordinate), path);
    for (size_t other = 0; other < i; ++other) {
      if (std::abs(points[other].x - point.x) < kLeastGap &&
          std::abs(points[other].y - point.y) < kLeastGap) {
        builder.Fail(path, absl::StrCat("is at the same place as sample ", other));
        valid = false;
        break;
      }
    }
  }
  if (!valid) return std::nullopt;
  return BlendField(points);
}

}  // namespace posewire
