#include "client/demo/surface.h"

#include <cmath>

#include "core/runtime/math/portable.h"

namespace posewire::demo {
namespace {

Vec3 PointOn(const Tube& tube, const Ring& ring, int side) {
  const double angle = 2 * kPi * side / tube.sides;
  const double x = Sin(angle);
  const double z = Cos(angle);
  const double to_square = 1 / std::max(std::abs(x), std::abs(z));
  const double stretch = Lerp(1, to_square, tube.squareness);
  return {x * stretch * ring.width, ring.y, z * stretch * ring.depth + ring.forward};
}

// The seams between the legs, at the front and the back, stay with the hips.
void FollowThigh(Vertex& vertex) {
  const double x = vertex.position.x;
  if (std::abs(x) < 0.01) {
    vertex.share = 0;
  } else {
    vertex.other = x > 0 ? kThighL : kThighR;
  }
}

// Joins the rings into a band whose normals are smooth within it.
void AddBand(const Tube& tube, std::span<const Ring> rings, Surface& surface) {
  const Affine to_model = ToAffine(InModel(RestPose(), tube.bone)) * ToAffine(tube.frame);
  const size_t first = surface.vertices.size();
  for (const Ring& ring : rings) {
    for (int side = 0; side < tube.sides; ++side) {
      Vertex vertex{.position = TransformPoint(to_model, PointOn(tube, ring, side)),
                    .bone = tube.bone,
                    .other = ring.other,
                    .share = ring.share};
      if (tube.skirt && ring.share > 0) FollowThigh(vertex);
      surface.vertices.push_back(vertex);
    }
  }
  const auto add_triangle = [&](size_t a, size_t b, size_t c) {
    std::vector<Vertex>& vertices = surface.vertices;
    const Vec3 normal = Cross(vertices[b].position - vertices[a].position,
                              vertices[c].position - vertices[a].position);
    if (normal == Vec3{}) return;
    for (const size_t corner : {a, b, c}) {
      vertices[corner].normal = vertices[corner].normal + NormalizedOr(normal, {});
      surface.indices.push_back(static_cast<uint16_t>(corner));
    }
  };
  const size_t sides = tube.sides;
  for (size_t row = first; row + sides < surface.vertices.size(); row += sides) {
    for (size_t side = 0; side < sides; ++side) {
      const size_t here = row + side;
      const size_t next = row + (side + 1) % sides;
      add_triangle(here, next, next + sides);
      add_triangle(here, next + sides, here + sides);
    }
  }
}

Ring CentreOf(Ring ring) {
  ring.width = ring.depth = 0;
  return ring;
}

}  // namespace

Surfaces Loft(std::span<const Tube> tubes) {
  Surfaces surfaces;
  for (const Tube& tube : tubes) {
    Surface& surface = surfaces[tube.material];
    AddBand(tube, std::array{CentreOf(tube.rings.front()), tube.rings.front()}, surface);
    AddBand(tube, tube.rings, surface);
    AddBand(tube, std::array{tube.rings.back(), CentreOf(tube.rings.back())}, surface);
  }
  for (auto& [material, surface] : surfaces) {
    for (Vertex& vertex : surface.vertices) vertex.normal = NormalizedOr(vertex.normal, {0, 1, 0});
  }
  return surfaces;
}

}  // namespace posewire::demo
