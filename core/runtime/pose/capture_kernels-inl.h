// Kernels on whole captured poses, with a bone in each lane. Included once per instruction set.
#if defined(POSEWIRE_CORE_POSE_CAPTURE_KERNELS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEWIRE_CORE_POSE_CAPTURE_KERNELS_INL_H_
#undef POSEWIRE_CORE_POSE_CAPTURE_KERNELS_INL_H_
#else
#define POSEWIRE_CORE_POSE_CAPTURE_KERNELS_INL_H_
#endif

#include <hwy/highway.h>

#include "core/runtime/pose/keys-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posewire::HWY_NAMESPACE {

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
