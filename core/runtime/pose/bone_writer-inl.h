// Writes bones in each output format, from vectors with one in each lane. Included once per
// instruction set.
#if defined(POSEWIRE_CORE_POSE_BONE_WRITER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEWIRE_CORE_POSE_BONE_WRITER_INL_H_
#undef POSEWIRE_CORE_POSE_BONE_WRITER_INL_H_
#else
#define POSEWIRE_CORE_POSE_BONE_WRITER_INL_H_
#endif

#include <hwy/highway.h>

#include <type_traits>

#include "core/runtime/pose/kernels.h"
#include "core/runtime/pose/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posewire::HWY_NAMESPACE {

// Calls `use(format)` with the format as a constant.
template <class Use>
HWY_INLINE void WithFormat(BoneFormat format, const Use& use) {
  using enum BoneFormat;
  switch (format) {
    case kRigid:
      use(std::integral_constant<BoneFormat, kRigid>());
      break;
    case kTransform:
      use(std::integral_constant<BoneFormat, kTransform>());
      break;
    case kLocal:
      use(std::integral_constant<BoneFormat, kLocal>());
      break;
    case kMatrix:
      use(std::integral_constant<BoneFormat, kMatrix>());
      break;
    case kWhole:
      use(std::integral_constant<BoneFormat, kWhole>());
      break;
  }
}

// The compiler drops whatever a format does not write.
template <class D>
struct OutputBones {
  Vec3s<D> position;
  Quats<D> rotation;
  Vec3s<D> scale;      // In kLocal without `own_scale`, and elsewhere with it.
  Vec3s<D> own_scale;  // For kLocal.
  Matrices<D> axes;
};

// Writes lane i to `outs[i] + at`. Stores go four floats at a time, and overlap where a format's
// size is no multiple of four.
template <BoneFormat kFormat, class D>
HWY_INLINE void WriteBones(const OutputBones<D>& bones, std::byte* const* outs, size_t at) {
  constexpr size_t kFloat = sizeof(float);
  const auto& [p, q, s, own, m] = bones;
  if constexpr (kFormat == BoneFormat::kMatrix) {
    StoreAcross<D>({m.x.x, m.x.y, m.x.z, m.y.x}, outs, at);
    StoreAcross<D>({m.y.y, m.y.z, m.z.x, m.z.y}, outs, at + 4 * kFloat);
    StoreAcross<D>({m.z.z, p.x, p.y, p.z}, outs, at + 8 * kFloat);
    return;
  }
  StoreAcross<D>({p.x, p.y, p.z, q.x}, outs, at);
  if constexpr (kFormat == BoneFormat::kRigid) {
    StoreAcross<D>(q, outs, at + 3 * kFloat);
    return;
  }
  StoreAcross<D>({q.y, q.z, q.w, s.x}, outs, at + 4 * kFloat);
  if constexpr (kFormat == BoneFormat::kTransform) {
    StoreAcross<D>({q.w, s.x, s.y, s.z}, outs, at + 6 * kFloat);
  } else if constexpr (kFormat == BoneFormat::kLocal) {
    StoreAcross<D>({s.y, s.z, own.x, own.y}, outs, at + 8 * kFloat);
    StoreAcross<D>({s.z, own.x, own.y, own.z}, outs, at + 9 * kFloat);
  } else if constexpr (kFormat == BoneFormat::kWhole) {
    StoreAcross<D>({s.y, s.z, m.x.x, m.x.y}, outs, at + 8 * kFloat);
    StoreAcross<D>({m.x.z, m.y.x, m.y.y, m.y.z}, outs, at + 12 * kFloat);
    StoreAcross<D>({m.y.z, m.z.x, m.z.y, m.z.z}, outs, at + 15 * kFloat);
  }
}

}  // namespace posewire::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
