// Bones, sockets and curves at any instant. Indices are those of the character's own graph.
#pragma once

#include <span>

#include "core/runtime/query/query_context.h"

namespace posewire {

// The result's Bone() takes places in `bones`. It lasts until the next query.
const BonePoser& PoseBones(const CharacterInstant& character, std::span<const int> bones,
                           Space space, QueryContext& context);

// Writes a transform to `out` for each of `sockets`. Not for local space.
void PoseSockets(const CharacterInstant& character, std::span<const int> sockets, Space space,
                 QueryContext& context, std::span<Transform> out);

// 0 if nothing that is playing has the curve.
double CurveValue(const CharacterInstant& character, int curve, QueryContext& context);

// Many characters' bones, as floats.
struct CrowdPoseQuery {
  size_t PoseBytes() const { return bones.size() * FloatsPerBone(format) * sizeof(float); }

  Instant instant;
  std::span<const CharacterFrame* const> characters;  // Of the instant's frame, and of one graph.
  std::span<const int> bones;                         // At least one.
  Space space = Space::kModel;
  BoneFormat format = BoneFormat::kTransform;  // Not kWhole.
};

// Writes PoseBytes() for each character in turn. At a whole tick the kernels write straight there.
void PoseCrowd(const CrowdPoseQuery& query, QueryContext& context, std::byte* out);

}  // namespace posewire
