#include "tests/core/reference/naive_blend_space.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace posewire::naive {
namespace {

using Places = std::vector<Vec3>;
using Edge = std::pair<size_t, size_t>;

// Twice the signed area of a triangle.
double Area(const Vec3& a, const Vec3& b, const Vec3& c) { return Cross(b - a, c - a).z; }

// How far along a segment its nearest point to `point` is, from 0 to 1.
double Along(const Vec3& from, const Vec3& to, const Vec3& point) {
  return std::clamp(Dot(point - from, to - from) / Dot(to - from, to - from), 0.0, 1.0);
}

double Distance(const Vec3& from, const Vec3& to, const Vec3& point) {
  return Length(Lerp(from, to, Along(from, to, point)) - point);
}

bool IsBlocked(const Places& places, const std::vector<Edge>& earlier, const Edge& edge) {
  const Vec3& a = places[edge.first];
  const Vec3& b = places[edge.second];
  for (const Vec3& place : places) {
    if (place != a && place != b && Distance(a, b, place) < 1e-9) return true;
  }
  for (const auto& [first, second] : earlier) {
    const Vec3& c = places[first];
    const Vec3& d = places[second];
    if (Area(a, b, c) * Area(a, b, d) < 0 && Area(c, d, a) * Area(c, d, b) < 0) return true;
  }
  return false;
}

std::vector<Edge> Edges(const Places& places) {
  std::vector<Edge> all;
  for (size_t a = 0; a < places.size(); ++a) {
    for (size_t b = a + 1; b < places.size(); ++b) all.emplace_back(a, b);
  }
  std::ranges::stable_sort(
      all, {}, [&](const Edge& edge) { return Length(places[edge.first] - places[edge.second]); });
  std::vector<Edge> kept;
  for (const Edge& edge : all) {
    if (!IsBlocked(places, kept, edge)) kept.push_back(edge);
  }
  return kept;
}

// Empty if no triangle holds the point. Three edges may enclose further samples, so the smallest
// triangle is the one that counts.
std::vector<double> BarycentricWeights(const Places& places, const std::vector<Edge>& edges,
                                       const Vec3& point) {
  std::vector<double> weights;
  double smallest = std::numeric_limits<double>::infinity();
  for (const auto& [a, b] : edges) {
    for (const auto& [from, c] : edges) {
      if (from != b || std::ranges::count(edges, Edge{a, c}) == 0) continue;
      const double area = Area(places[a], places[b], places[c]);
      std::vector<double> corners(places.size());
      corners[a] = Area(point, places[b], places[c]) / area;
      corners[b] = Area(places[a], point, places[c]) / area;
      corners[c] = Area(places[a], places[b], point) / area;
      if (std::ranges::min(corners) < 0 || std::abs(area) >= smallest) continue;
      smallest = std::abs(area);
      weights = corners;
    }
  }
  return weights;
}

}  // namespace

std::vector<double> SampleWeights(Places places, Vec3 point) {
  Vec3 low = places[0];
  Vec3 high = low;
  for (const Vec3& place : places) {
    low = Min(low, place);
    high = Max(high, place);
  }
  const Vec3 span = high - low;
  const Vec3 scale{span.x > 0 ? 1 / span.x : 1, span.y > 0 ? 1 / span.y : 1, 0};
  for (Vec3& place : places) place = place * scale;
  point = point * scale;

  const std::vector<Edge> edges = Edges(places);
  if (edges.empty()) return {1};
  std::vector<double> weights = BarycentricWeights(places, edges, point);
  if (!weights.empty()) return weights;
  const auto [a, b] = std::ranges::min(edges, {}, [&](const Edge& edge) {
    return Distance(places[edge.first], places[edge.second], point);
  });
  weights.resize(places.size());
  weights[b] = Along(places[a], places[b], point);
  weights[a] = 1 - weights[b];
  return weights;
}

Pose AimOffset(const v1::Rig& rig, const Pose& source, const std::vector<Pose>& samples,
               const std::vector<double>& shares, const Pose& centre, double weight) {
  // Each sample's difference from the centre, with rotations in model space.
  Mix mix;
  for (size_t i = 0; i < samples.size(); ++i) {
    if (shares[i] == 0) continue;
    Pose difference = Difference(samples[i], centre);
    for (int bone = 0; bone < rig.bones_size(); ++bone) {
      difference[bone].local.rotation =
          ModelRotation(rig, samples[i], bone) * Inverse(ModelRotation(rig, centre, bone));
    }
    mix.Add(difference, shares[i]);
  }
  Pose result = Add(source, mix.pose(), weight);
  for (int i = 0; i < static_cast<int>(result.size()); ++i) {
    result[i].local.rotation = source[i].local.rotation;
    const bool constant = std::ranges::all_of(samples, [&](const Pose& sample) {
      return Length(RotationVector(sample[i].local.rotation * Inverse(centre[i].local.rotation))) <
             1e-6;
    });
    if (constant) continue;
    const Quat& turn = mix.pose()[i].local.rotation;
    result[i].local.rotation = Inverse(FrameAbove(rig, result, i)) * Nlerp({}, turn, weight) *
                               ModelRotation(rig, source, i);
  }
  return result;
}

}  // namespace posewire::naive
