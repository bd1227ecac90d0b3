// The heart of the Gilbert-Johnson-Keerthi search: the nearest point of a simplex to the origin.
#pragma once

#include <array>

#include "core/runtime/math/vec3.h"

namespace posewire {

// A point of a segment minus a point of a shape.
struct SimplexVertex {
  Vec3 difference;
  // Which point of the segment: 0 at its first end, and 1 at its second.
  double along = 0;
};

// From one to three vertices, and their nearest point to the origin.
class Simplex {
 public:
  explicit Simplex(const SimplexVertex& first) : vertices_{first}, nearest_(first) {}

  // Its `along` is blended from the vertices.
  const SimplexVertex& nearest() const { return nearest_; }

  // Whether the origin is in the tetrahedron that `vertex` would complete.
  bool EnclosesOriginWith(const SimplexVertex& vertex) const;

  // Adds the vertex, and drops those that the new nearest point does not need. Returns false, and
  // changes nothing, if that point would be no nearer.
  bool Add(const SimplexVertex& vertex);

 private:
  std::array<SimplexVertex, 3> vertices_;
  int size_ = 1;
  SimplexVertex nearest_;
};

}  // namespace posewire
