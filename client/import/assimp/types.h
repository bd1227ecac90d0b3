// assimp's small types as the project's.
#pragma once

#include <assimp/scene.h>

#include "core/runtime/math/transform.h"

namespace posewire {

inline Vec3 FromAssimp(const aiVector3D& v) { return {v.x, v.y, v.z}; }
inline Quat FromAssimp(const aiQuaternion& q) { return Normalized({q.x, q.y, q.z, q.w}); }
inline Affine FromAssimp(const aiMatrix4x4& m) {
  return {{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}, {m.a4, m.b4, m.c4}};
}

}  // namespace posewire
