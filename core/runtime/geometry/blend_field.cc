#include "core/runtime/geometry/blend_field.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <tuple>

#include "core/runtime/math/weight.h"

namespace posewire {
namespace {

using FieldEdge = std::array<int, 2>;

// A sample this near to an edge lies on it, though scaling has rounded it off the line.
constexpr double kOnEdge = 1e-9;

Point2 Between(Point2 from, Point2 to) { return {to.x - from.x, to.y - from.y}; }
double Dot2(Point2 a, Point2 b) { return a.x * b.x + a.y * b.y; }

// Twice the triangle's area; positive if it runs anticlockwise.
double TwiceArea(Point2 a, Point2 b, Point2 c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// Where `p` projects on the line from `a`, at 0, to `b`, at 1.
double Projection(Point2 p, Point2 a, Point2 b) {
  const Point2 edge = Between(a, b);
  const double squared_length = Dot2(edge, edge);
  return squared_length > 0 ? Dot2(Between(a, p), edge) / squared_length : 0;
}

bool PassesThrough(Point2 a, Point2 b, Point2 p) {
  const double along = Projection(p, a, b);
  const double length = std::sqrt(Dot2(Between(a, b), Between(a, b)));
  return along > 0 && along < 1 && std::abs(TwiceArea(a, b, p)) <= kOnEdge * length;
}

bool Straddles(Point2 a, Point2 b, Point2 c, Point2 d) {
  return TwiceArea(a, b, c) * TwiceArea(a, b, d) < 0;
}

// Whether the spans of two edges overlap on both axes. Edges on one line may seem to straddle each
// other by rounding alone.
bool BoxesMeet(Point2 a, Point2 b, Point2 c, Point2 d) {
  return std::max(a.x, b.x) >= std::min(c.x, d.x) && std::max(c.x, d.x) >= std::min(a.x, b.x) &&
         std::max(a.y, b.y) >= std::min(c.y, d.y) && std::max(c.y, d.y) >= std::min(a.y, b.y);
}

std::vector<FieldEdge> JoinSamples(std::span<const Point2> samples) {
  std::vector<std::tuple<int64_t, int, int>> candidates;
  const int count = static_cast<int>(samples.size());
  for (int i = 0; i < count; ++i) {
    for (int j = i + 1; j < count; ++j) {
      const Point2 edge = Between(samples[i], samples[j]);
      // Coarse enough that lengths which differ only by rounding tie.
      candidates.emplace_back(std::llround(Dot2(edge, edge) * 0x1p36), i, j);
    }
  }
  std::ranges::sort(candidates);

  std::vector<FieldEdge> edges;
  for (const auto& [length, i, j] : candidates) {
    const Point2 a = samples[i];
    const Point2 b = samples[j];
    const auto lies_on_it = [&](Point2 p) { return PassesThrough(a, b, p); };
    const auto crosses_it = [&](const FieldEdge& edge) {
      const Point2 c = samples[edge[0]];
      const Point2 d = samples[edge[1]];
      return BoxesMeet(a, b, c, d) && Straddles(a, b, c, d) && Straddles(c, d, a, b);
    };
    if (std::ranges::none_of(edges, crosses_it) && std::ranges::none_of(samples, lies_on_it)) {
      edges.push_back({i, j});
    }
  }
  return edges;
}

// Every three samples that are joined to each other and surround no other, anticlockwise.
std::vector<std::array<int, 3>> FindTriangles(std::span<const Point2> samples,
                                              std::span<const FieldEdge> edges) {
  std::array<uint64_t, BlendField::kMaxSamples> later_neighbours{};
  for (const auto& [i, j] : edges) later_neighbours[i] |= uint64_t{1} << j;

  std::vector<std::array<int, 3>> triangles;
  for (const auto& [i, j] : edges) {
    for (int k = j + 1; k < static_cast<int>(samples.size()); ++k) {
      if (((later_neighbours[i] & later_neighbours[j]) >> k & 1) == 0) continue;
      const bool anticlockwise = TwiceArea(samples[i], samples[j], samples[k]) > 0;
      const std::array corners{i, anticlockwise ? j : k, anticlockwise ? k : j};
      const auto is_inside = [&](Point2 p) {
        const Point2 a = samples[corners[0]];
        const Point2 b = samples[corners[1]];
        const Point2 c = samples[corners[2]];
        return TwiceArea(a, b, p) > 0 && TwiceArea(b, c, p) > 0 && TwiceArea(c, a, p) > 0;
      };
      if (std::ranges::none_of(samples, is_inside)) triangles.push_back(corners);
    }
  }
  return triangles;
}

// Halves keep the difference of any two finite numbers finite.
double HalfDifference(double from, double to) { return to / 2 - from / 2; }

// The point in units of the samples' span, and near enough that products of it stay finite.
[[gnu::always_inline]] inline Point2 InUnitSquare(Point2 point, Point2 origin, Point2 half_span) {
  const auto scaled = [](double half_offset, double half_unit) {
    return half_unit > 0 ? Clamped(half_offset / half_unit, -1e12, 1e12) : 0;
  };
  return {scaled(HalfDifference(origin.x, point.x), half_span.x),
          scaled(HalfDifference(origin.y, point.y), half_span.y)};
}

// Compares through the bisector, since two large distances would round to the same.
bool IsNearer(Point2 candidate, Point2 rival, Point2 to) {
  const Point2 middle{(candidate.x + rival.x) / 2, (candidate.y + rival.y) / 2};
  return Dot2(Between(rival, candidate), Between(middle, to)) > 0;
}

}  // namespace

BlendField::BlendField(std::span<const Point2> samples) : origin_(samples[0]) {
  Point2 high = origin_;
  for (const Point2& sample : samples) {
    origin_ = {std::min(origin_.x, sample.x), std::min(origin_.y, sample.y)};
    high = {std::max(high.x, sample.x), std::max(high.y, sample.y)};
  }
  half_span_ = {HalfDifference(origin_.x, high.x), HalfDifference(origin_.y, high.y)};
  for (const Point2& sample : samples)
    samples_.push_back(InUnitSquare(sample, origin_, half_span_));
  edges_ = JoinSamples(samples_);
  triangles_ = FindTriangles(samples_, edges_);
}

std::array<SampleWeight, 3> BlendField::WeightsAt(Point2 point) const {
  const Point2 p = InUnitSquare(point, origin_, half_span_);
  for (const auto& [i, j, k] : triangles_) {
    const double a = TwiceArea(p, samples_[j], samples_[k]);
    const double b = TwiceArea(p, samples_[k], samples_[i]);
    const double c = TwiceArea(p, samples_[i], samples_[j]);
    const double sum = a + b + c;
    if (a >= 0 && b >= 0 && c >= 0 && sum > 0) return {{{i, a / sum}, {j, b / sum}, {k, c / sum}}};
  }

  std::array<SampleWeight, 3> weights{{{0, 1}}};
  Point2 nearest = samples_[0];
  for (const auto& [i, j] : edges_) {
    const Point2 a = samples_[i];
    const Point2 b = samples_[j];
    const double t = std::clamp(Projection(p, a, b), 0.0, 1.0);
    const Point2 candidate = t == 1 ? b : Point2{a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t};
    if (IsNearer(candidate, nearest, p)) {
      nearest = candidate;
      weights = {{{i, 1 - t}, {j, t}}};
    }
  }
  return weights;
}

}  // namespace posewire
