// Weights for samples scattered on a line or a plane, as in a blend space.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/runtime/fields.h"

namespace posewire {

struct Point2 {
  double x = 0;
  double y = 0;

  friend bool operator==(const Point2&, const Point2&) = default;

  POSEWIRE_FIELDS(x, y)
};

struct SampleWeight {
  int sample = 0;
  double weight = 0;
};

// Each axis is first scaled so that the samples span 1 on it. The samples are then joined by edges,
// shortest first and ties in order of index, skipping any edge that would cross an earlier one or
// pass through a sample. A point in one of the resulting triangles gets its barycentric weights;
// any other moves to the nearest point of an edge. So weights are continuous, and sum to 1.
class BlendField {
 public:
  static constexpr int kMaxSamples = 64;

  // From 1 to kMaxSamples distinct, finite points.
  explicit BlendField(std::span<const Point2> samples);
  BlendField() = default;

  // Up to three distinct samples; spare entries have weight 0. `point` is finite.
  std::array<SampleWeight, 3> WeightsAt(Point2 point) const;

  POSEWIRE_FIELDS(origin_, half_span_, samples_, edges_, triangles_)

 private:
  Point2 origin_;
  Point2 half_span_;
  std::vector<Point2> samples_;
  std::vector<std::array<int, 2>> edges_;
  std::vector<std::array<int, 3>> triangles_;
};

}  // namespace posewire
