#include "core/runtime/geometry/simplex.h"

#include <optional>

namespace posewire {
namespace {

// The part of `v` at right angles to `axis`. The second pass removes the rounding of the first,
// which would dominate a short result.
Vec3 Rejection(const Vec3& v, const Vec3& axis) {
  const Vec3 scaled = axis / Dot(axis, axis);
  const Vec3 once = v - axis * Dot(v, scaled);
  return once - axis * Dot(once, scaled);
}

// These two give the origin's projection, if it lies within the edge or face. One without length
// or area yields NaN, which fails the test.
std::optional<SimplexVertex> NearestOnEdge(const SimplexVertex& a, const SimplexVertex& b) {
  const Vec3 edge = b.difference - a.difference;
  const double t = -Dot(a.difference, edge) / Dot(edge, edge);
  const bool within = t > 0 && t < 1;
  if (!within) return std::nullopt;
  return SimplexVertex{Rejection(a.difference, edge), Lerp(a.along, b.along, t)};
}

// Works in an orthogonal basis, since the faces near a curved surface are slivers.
std::optional<SimplexVertex> NearestOnFace(const SimplexVertex& a, const SimplexVertex& b,
                                           const SimplexVertex& c) {
  const Vec3 first = b.difference - a.difference;
  const Vec3 second = c.difference - a.difference;
  const Vec3 across = Rejection(second, first);
  const double v = -Dot(Rejection(a.difference, first), across) / Dot(across, across);
  const double u = -Dot(a.difference + second * v, first) / Dot(first, first);
  const bool within = u > 0 && v > 0 && u + v < 1;
  if (!within) return std::nullopt;
  const Vec3 normal = Cross(first, across);
  return SimplexVertex{normal * (Dot(normal, a.difference) / Dot(normal, normal)),
                       a.along + (b.along - a.along) * u + (c.along - a.along) * v};
}

}  // namespace

bool Simplex::EnclosesOriginWith(const SimplexVertex& vertex) const {
  if (size_ < 3) return false;
  const Vec3& a = vertices_[0].difference;
  const Vec3& b = vertices_[1].difference;
  const Vec3& c = vertices_[2].difference;
  const Vec3& d = vertex.difference;
  // The signed volumes between the origin and each face, from edges to limit cancellation.
  const auto volume = [](const Vec3& p, const Vec3& q, const Vec3& r) {
    return Dot(p, Cross(q - p, r - p));
  };
  const std::array volumes{volume(b, c, d), volume(a, d, c), volume(a, b, d), volume(a, c, b)};
  const auto [least, most] = std::ranges::minmax(volumes);
  return (least >= 0 && most > 0) || (most <= 0 && least < 0);
}

bool Simplex::Add(const SimplexVertex& vertex) {
  Simplex best(vertex);
  const auto is_nearer = [](const SimplexVertex& a, const SimplexVertex& b) {
    return Dot(a.difference, a.difference) < Dot(b.difference, b.difference);
  };
  const auto consider = [&](const std::optional<SimplexVertex>& point, int i, int j) {
    if (!point || is_nearer(best.nearest_, *point)) return;
    best.vertices_ = {vertex, vertices_[i], vertices_[j]};
    best.size_ = i == j ? 2 : 3;
    best.nearest_ = *point;
  };
  // Any progress involves the new vertex, so only the parts that hold it are tried.
  for (int i = 0; i < size_; ++i) consider(NearestOnEdge(vertex, vertices_[i]), i, i);
  for (int i = 0; i < size_; ++i) {
    for (int j = 0; j < i; ++j) consider(NearestOnFace(vertex, vertices_[i], vertices_[j]), i, j);
  }
  if (!is_nearer(best.nearest_, nearest_)) return false;
  *this = best;
  return true;
}

}  // namespace posewire
