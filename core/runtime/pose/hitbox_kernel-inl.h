// The kernel that rules out hitboxes, with one in each lane. Included once per instruction set.
#if defined(POSEWIRE_CORE_POSE_HITBOX_KERNEL_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEWIRE_CORE_POSE_HITBOX_KERNEL_INL_H_
#undef POSEWIRE_CORE_POSE_HITBOX_KERNEL_INL_H_
#else
#define POSEWIRE_CORE_POSE_HITBOX_KERNEL_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <limits>

#include "core/runtime/pose/keys-inl.h"
#include "core/runtime/pose/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posewire::HWY_NAMESPACE {

struct BoneLanes {
  Vectors position;
  Rotations rotation;
  Vectors scale;
};

// Spare lanes repeat the last bone.
HWY_INLINE BoneLanes ReadBones(const float* floats, const HitboxBones& bones, size_t first) {
  const float* sources[kLanes];
  HWY_UNROLL(16)
  for (size_t lane = 0; lane < kLanes; ++lane) {
    sources[lane] = floats + std::min(first + lane, bones.count - 1) * bones.stride;
  }
  const Four<Wide> position = LoadAcross(Wide(), sources, 0);
  const Four<Wide> scale = LoadAcross(Wide(), sources, 6);
  return {{position.x, position.y, position.z},
          LoadAcross(Wide(), sources, 3),
          {scale.y, scale.z, scale.w}};
}

HWY_INLINE Floats LargestOf(const Vectors& v) {
  return hn::Max(hn::Max(hn::Abs(v.x), hn::Abs(v.y)), hn::Abs(v.z));
}
HWY_INLINE Floats DotProduct(const Vectors& a, const Vectors& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
HWY_INLINE Vectors Splat(const std::array<float, 3>& v) {
  return {Splat(v[0]), Splat(v[1]), Splat(v[2])};
}

// The lanes whose capsules lie outside the path. What is not a number rules nothing out.
HWY_INLINE auto MissPath(const Vectors& centre, const Vectors& half_axis, Floats radius,
                         const HitPath& path) {
  const Vectors direction = Splat(path.direction);
  const Vectors offset = Plus(centre, Times(Splat(path.point), Splat(-1)));
  const Floats along = DotProduct(offset, direction);
  const Floats axis_along = DotProduct(half_axis, direction);
  // Seen along the path, a capsule is a flat one, and the path a point.
  const Vectors across = Plus(offset, Times(direction, hn::Neg(along)));
  const Vectors axis_across = Plus(half_axis, Times(direction, hn::Neg(axis_along)));
  const Floats nearest = hn::Neg(DotProduct(across, axis_across)) /
                         (SquaredLength(axis_across) + Splat(std::numeric_limits<float>::min()));
  const Vectors miss =
      Plus(across, Times(axis_across, hn::Min(hn::Max(nearest, Splat(-1)), Splat(1))));
  const Floats depth = hn::Abs(axis_along) + radius;
  return hn::Or(
      hn::Gt(SquaredLength(miss), radius * radius),
      hn::Or(hn::Lt(along + depth, Splat(path.from)), hn::Gt(along - depth, Splat(path.to))));
}

inline uint32_t NearHitboxes(const HitboxBounds& bounds, size_t first, const HitboxBones& bones,
                             const HitPath& path) {
  // Of the distances in a test, for its own rounding.
  constexpr float kRoundingShare = 1e-5F;
  const auto count = static_cast<ptrdiff_t>(std::min<size_t>(kBlockBones, bones.count - first));
  const Floats share = Splat(bones.fraction);
  const Floats kept = Splat(1) - share;
  uint32_t outside = 0;
  for (ptrdiff_t lane = 0; lane < count; lane += kLanes) {
    const BoneLanes a = ReadBones(bones.first, bones, first + lane);
    const BoneLanes b = ReadBones(bones.next, bones, first + lane);
    Vectors centre = Plus(Times(a.position, kept), Times(b.position, share));
    Vectors half_axis = Splat({0, 0, 0});
    if (!bones.sheared) {
      const auto& [p, q] = std::pair(a.rotation, b.rotation);
      const Floats side = OnSide(share, DotProduct(p, q));
      const Matrices<Wide> matrix =
          ToMatrices(Unit(Rotations{p.x * kept + q.x * side, p.y * kept + q.y * side,
                                    p.z * kept + q.z * side, p.w * kept + q.w * side}),
                     Plus(Times(a.scale, kept), Times(b.scale, share)));
      centre = Plus(centre, Transformed(matrix, ReadVectors(bounds.centre.data(), lane)));
      half_axis = Transformed(matrix, ReadVectors(bounds.half_axis.data(), lane));
    }
    // A blended bone stretches no more than it does at one of its two ticks.
    const Floats own_radius = Read(bones.sheared ? bounds.sheared_radius : bounds.radius, lane) *
                              hn::Max(LargestOf(a.scale), LargestOf(b.scale));
    const Floats distances = LargestOf(a.position) + LargestOf(b.position) +
                             LargestOf(Splat(path.point)) + Splat(path.radius);
    const Floats radius = own_radius + Splat(path.radius) + distances * Splat(kRoundingShare);
    std::array<uint8_t, 8> bits{};
    hn::StoreMaskBits(Wide(), MissPath(centre, half_axis, radius, path), bits.data());
    outside |= static_cast<uint32_t>(bits[0] | bits[1] << 8) << lane;
  }
  return ~outside & ((1U << count) - 1);
}

}  // namespace posewire::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
