// Decodes packed poses, from a `packed_poses` query or a watch, whatever their encoding.
//
// Both functions replace the contents of `bones` with each character's bones in turn, so that bone
// `b` of `batch.characters(c)` is at `c * batch.bone_count() + b`. The vector is worth reusing from
// tick to tick. They fail with INVALID_ARGUMENT, and leave it empty, if the batch's sizes disagree
// or its encoding is unknown.
#pragma once

#include <array>
#include <vector>

#include "absl/status/status.h"
#include "posewire/v1/query.pb.h"

namespace posewire {

// Scales, then rotates, then moves, in the space that the poses were asked for in.
struct BoneTransform {
  // x, y, z, in metres.
  std::array<float, 3> position{0, 0, 0};
  // A unit quaternion: x, y, z, w.
  std::array<float, 4> rotation{0, 0, 0, 1};
  // 1 from ENCODING_RIGID_FLOATS, which has none.
  std::array<float, 3> scale{1, 1, 1};
  // The scale that children do not inherit. Only ENCODING_FLOATS in local space keeps it apart.
  std::array<float, 3> own_scale{1, 1, 1};
};

// A 3 x 4 matrix, by columns.
struct BoneMatrix {
  // The bone's X, Y and Z axes, each as long as its scale.
  std::array<std::array<float, 3>, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  std::array<float, 3> position{0, 0, 0};
};

// From ENCODING_MATRICES, a mirror becomes a negative X scale, and shear is lost.
absl::Status DecodeTransforms(const v1::PoseBatch& batch, std::vector<BoneTransform>* bones);

// From the other encodings, each is the matrix of the bone's position, rotation and scale.
absl::Status DecodeMatrices(const v1::PoseBatch& batch, std::vector<BoneMatrix>* bones);

}  // namespace posewire
