// Kernels on whole captured poses, with a bone in each lane. Included once per instruction set.
#if defined(POSEWIRE_CORE_POSE_CAPTURE_KERNELS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEWIRE_CORE_POSE_CAPTURE_KERNELS_INL_H_
#undef POSEWIRE_CORE_POSE_CAPTURE_KERNELS_INL_H_
#else
#define POSEWIRE_CORE_POSE_CAPTURE_KERNELS_INL_H_
#endif

#include <hwy/highway.h>

#include "core/pose/keys-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posewire::HWY_NAMESPACE {

HWY_INLINE Vectors Minus(const Vectors& a, const Vectors& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

// The rotation that takes `from` to `to`, in their parent's space.
HWY_INLINE Rotations TurnBetween(const Rotations& from, const Rotations& to) {
  return Product(to, Rotations{hn::Neg(from.x), hn::Neg(from.y), hn::Neg(from.z), from.w});
}

// A turn along its shorter arc, as its axis times tan(angle / 4).
HWY_INLINE Vectors Rodrigues(const Rotations& turn) {
  return Times(Vectors{turn.x, turn.y, turn.z},
               OnSide(Splat(1) / (Splat(1) + hn::Abs(turn.w)), turn.w));
}

inline void MeasureGap(const InertialBlock& poses, float per_second, PoseBlock& offset,
                       PoseBlock& velocity) {
  for (ptrdiff_t lane = 0; lane < kBlockBones; lane += kLanes) {
    const auto rotations = [lane](const PoseBlock& pose)
                               POSEWIRE_BODY { return ReadRotations(&pose[kRotation], lane); };
    const Rotations source = rotations(poses.source);
    const Rotations target = rotations(poses.target);
    const Rotations gap = TurnBetween(target, source);
    const Vectors source_spin = Rodrigues(TurnBetween(rotations(poses.source_before), source));
    const Vectors target_spin =
        Rotated(gap, Rodrigues(TurnBetween(target, rotations(poses.target_after))));
    Write(Rodrigues(gap), &offset[kRotation], lane);
    Write(Times(Minus(source_spin, target_spin), Splat(per_second)), &velocity[kRotation], lane);

    for (int part = kPosition; part < kComponents; part += 3) {
      const auto change = [=](const PoseBlock& from, const PoseBlock& to) POSEWIRE_BODY {
        return Minus(ReadVectors(&to[part], lane), ReadVectors(&from[part], lane));
      };
      Write(change(poses.target, poses.source), &offset[part], lane);
      Write(Times(Minus(change(poses.source_before, poses.source),
                        change(poses.target, poses.target_after)),
                  Splat(per_second)),
            &velocity[part], lane);
    }
  }
}

inline void Bound(PoseBlock& pose, float largest, BlockSizes& sizes) {
  for (ptrdiff_t lane = 0; lane < kBlockBones; lane += kLanes) {
    HWY_UNROLL(13)
    for (BlockFloats& floats : pose) {
      const Floats value = Read(floats, lane);
      const Floats number = hn::IfThenZeroElse(hn::IsNaN(value), value);
      Write(hn::Min(hn::Max(number, Splat(-largest)), Splat(largest)), floats, lane);
    }
    const auto largest_of = [&](int part) POSEWIRE_BODY {
      const Vectors v = ReadVectors(&pose[part], lane);
      return hn::Max(hn::Max(hn::Abs(v.x), hn::Abs(v.y)), hn::Abs(v.z));
    };
    Write(hn::Sqrt(SquaredLength(ReadVectors(&pose[kPosition], lane))), sizes.offset, lane);
    Write(largest_of(kScale), sizes.scale, lane);
    Write(largest_of(kOwnScale), sizes.own_scale, lane);
  }
}

}  // namespace posewire::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
