// The kernel from local poses to output, with a character in each lane: a bone depends on its
// parent, but characters do not depend on one another. Included once per instruction set.
#if defined(POSEWIRE_CORE_POSE_OUTPUT_KERNELS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEWIRE_CORE_POSE_OUTPUT_KERNELS_INL_H_
#undef POSEWIRE_CORE_POSE_OUTPUT_KERNELS_INL_H_
#else
#define POSEWIRE_CORE_POSE_OUTPUT_KERNELS_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "core/pose/kernels.h"
#include "core/pose/lanes-inl.h"
#include "core/pose/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posewire::HWY_NAMESPACE {

// Runs one job on vectors of type D. Scratch holds a record of vectors for the placement and for
// each slot, which starts as the bone's local transform and is composed in place.
template <class D, ScaleKind kKind>
class OutputKernel {
 public:
  explicit OutputKernel(const OutputJob& job)
      : job_(job),
        stride_(VectorsPerRecord(job.extent) * kCount),
        records_(job.scratch->data() + stride_) {}

  HWY_INLINE void Run() {
    Gather();
    if (!job_.local) Compose();
    switch (job_.format) {
      case BoneFormat::kRigid:
        Scatter<BoneFormat::kRigid>();
        break;
      case BoneFormat::kTransform:
        Scatter<BoneFormat::kTransform>();
        break;
      case BoneFormat::kLocal:
        Scatter<BoneFormat::kLocal>();
        break;
      case BoneFormat::kMatrix:
        Scatter<BoneFormat::kMatrix>();
        break;
      case BoneFormat::kWhole:
        Scatter<BoneFormat::kWhole>();
        break;
    }
  }

 private:
  using V = hn::Vec<D>;
  static constexpr ptrdiff_t kCount = hn::MaxLanes(D());
  // After the local components, for general scale: the matrix, and -1 if it mirrors or else 1.
  static constexpr int kAxes = kComponents;
  static constexpr int kHandedness = kAxes + 9;

  static int VectorsPerRecord(PoseExtent extent) {
    if (kKind == ScaleKind::kGeneral) return kOutputBoneVectors;
    return std::max(extent.components, kKind == ScaleKind::kUniform ? kOwnScale : kScale);
  }

  static HWY_INLINE V One() { return hn::Set(D(), 1.0F); }
  static HWY_INLINE V Get(const float* record, int i) { return hn::Load(D(), record + i * kCount); }
  static HWY_INLINE void Put(V v, float* record, int i) { hn::Store(v, D(), record + i * kCount); }
  static HWY_INLINE Vec3s<D> GetVector(const float* record, int i) {
    return {Get(record, i), Get(record, i + 1), Get(record, i + 2)};
  }
  static HWY_INLINE void PutVector(const Vec3s<D>& v, float* record, int i) {
    Put(v.x, record, i);
    Put(v.y, record, i + 1);
    Put(v.z, record, i + 2);
  }
  static HWY_INLINE Quats<D> GetRotation(const float* record) {
    return {Get(record, 0), Get(record, 1), Get(record, 2), Get(record, 3)};
  }
  static HWY_INLINE void PutRotation(const Quats<D>& q, float* record) {
    PutVector({q.x, q.y, q.z}, record, kRotation);
    Put(q.w, record, kRotation + 3);
  }
  static HWY_INLINE Matrices<D> GetAxes(const float* record) {
    return {GetVector(record, kAxes), GetVector(record, kAxes + 3), GetVector(record, kAxes + 6)};
  }
  static HWY_INLINE void PutAxes(const Matrices<D>& m, float* record) {
    PutVector(m.x, record, kAxes);
    PutVector(m.y, record, kAxes + 3);
    PutVector(m.z, record, kAxes + 6);
  }

  // Spare lanes repeat the last character, and write the same bytes again.
  HWY_INLINE const OutputLane& Lane(size_t lane) const {
    return job_.lanes[std::min(lane, job_.lanes.size() - 1)];
  }

  HWY_INLINE void Gather() {
    const float* poses[kCount];
    for (int lane = 0; lane < kCount; ++lane) poses[lane] = (*Lane(lane).pose)[0].data();
    const ptrdiff_t stride = stride_;
    const PoseExtent extent = job_.extent;
    for (size_t slot = 0; slot < static_cast<size_t>(extent.slots); slot += 4) {
      float* record = records_ + slot * stride;
      size_t offset = slot / kBlockBones * kComponents * kBlockBones + slot % kBlockBones;
      for (int i = 0; i < extent.components; ++i, offset += kBlockBones) {
        const Four<D> bones = LoadAcross(D(), poses, offset);
        Put(bones.x, record, i);
        Put(bones.y, record + stride, i);
        Put(bones.z, record + 2 * stride, i);
        Put(bones.w, record + 3 * stride, i);
      }
    }
    if (kKind == ScaleKind::kNone || extent.components > kScale) return;
    for (int slot = 0; slot < extent.slots; ++slot) {
      for (int i = kScale; i < kOwnScale; ++i) {
        Put(hn::Set(D(), ComponentAt(job_.rest, slot, i)), records_ + slot * stride, i);
      }
    }
  }

  // Roots hang from the placement's rotation. Its position is added last, so that a character far
  // from the origin rounds once and not at every bone.
  HWY_INLINE void PlaceRoots() {
    float* top = records_ - stride_;
    for (int lane = 0; lane < kCount; ++lane) {
      for (int i = 0; i < 4; ++i) top[i * kCount + lane] = Lane(lane).placement.rotation[i];
    }
    PutVector({hn::Zero(D()), hn::Zero(D()), hn::Zero(D())}, top, kPosition);
    if constexpr (kKind != ScaleKind::kNone) Put(One(), top, kScale);
    if constexpr (kKind == ScaleKind::kGeneral) {
      PutAxes(ToMatrices(GetRotation(top), Vec3s<D>{One(), One(), One()}), top);
      Put(One(), top, kHandedness);
    }
  }

  HWY_INLINE void Compose() {
    PlaceRoots();
    const int* parents = job_.layout->parents.data();
    const ptrdiff_t stride = stride_;
    float* const records = records_;
    for (int slot = 0, end = job_.extent.slots; slot < end; ++slot) {
      float* bone = records + slot * stride;
      const float* parent = records + parents[slot] * stride;
      if constexpr (kKind == ScaleKind::kGeneral) {
        ComposeMatrices(parent, bone);
      } else {
        const Quats<D> above = GetRotation(parent);
        Vec3s<D> offset = GetVector(bone, kPosition);
        if constexpr (kKind == ScaleKind::kUniform) {
          offset = Times(offset, Get(parent, kScale));
          PutVector(Times(GetVector(bone, kScale), Get(parent, kScale)), bone, kScale);
        }
        PutVector(Plus(GetVector(parent, kPosition), Rotated(above, offset)), bone, kPosition);
        PutRotation(Product(above, GetRotation(bone)), bone);
      }
    }
  }

  // The matrix is exact. The rotation beside it follows core/math/orientation.h.
  static HWY_INLINE void ComposeMatrices(const float* parent, float* bone) {
    const Matrices<D> above = GetAxes(parent);
    const Quats<D> rotation = GetRotation(bone);
    const Vec3s<D> scale = GetVector(bone, kScale);
    const Matrices<D> local = ToMatrices(rotation, scale);
    PutAxes({Transformed(above, local.x), Transformed(above, local.y), Transformed(above, local.z)},
            bone);
    PutVector(Plus(GetVector(parent, kPosition), Transformed(above, GetVector(bone, kPosition))),
              bone, kPosition);

    const V flips_x = hn::IfThenElseZero(scale.x < hn::Zero(D()), One());
    const V flips_y = hn::IfThenElseZero(scale.y < hn::Zero(D()), One());
    const V flips_z = hn::IfThenElseZero(scale.z < hn::Zero(D()), One());
    const V keeps_y = One() - flips_y;
    const V keeps_z = One() - flips_z;
    const Quats<D> q = Product(rotation, Quats<D>{flips_y * flips_z, keeps_y * flips_z,
                                                  flips_y * keeps_z, keeps_y * keeps_z});
    const V hand = Get(parent, kHandedness);
    PutRotation(Product(GetRotation(parent), Quats<D>{q.x, q.y * hand, q.z * hand, q.w}), bone);
    Put(hand * (One() - flips_x - flips_x) * (keeps_y - flips_y) * (keeps_z - flips_z), bone,
        kHandedness);
  }

  // Without the bone's own scale.
  static HWY_INLINE Vec3s<D> ScaleOf(const float* bone, bool local) {
    if constexpr (kKind == ScaleKind::kNone) {
      return {One(), One(), One()};
    } else if constexpr (kKind == ScaleKind::kUniform) {
      return GetVector(bone, kScale);
    } else {
      if (local) return GetVector(bone, kScale);
      const Matrices<D> m = GetAxes(bone);
      return {hn::Sqrt(SquaredLength(m.x)) * Get(bone, kHandedness), hn::Sqrt(SquaredLength(m.y)),
              hn::Sqrt(SquaredLength(m.z))};
    }
  }

  static HWY_INLINE Matrices<D> AxesOf(const float* bone, bool local, const Vec3s<D>& own) {
    const Matrices<D> m = kKind == ScaleKind::kGeneral && !local
                              ? GetAxes(bone)
                              : ToMatrices(GetRotation(bone), ScaleOf(bone, true));
    if (local) return m;
    return {Times(m.x, own.x), Times(m.y, own.y), Times(m.z, own.z)};
  }

  // Stores go four floats at a time, and overlap where a format's size is no multiple of four.
  template <BoneFormat kFormat>
  HWY_NOINLINE void Scatter() {
    std::byte* outs[kCount];
    HWY_ALIGN float origins[3 * kCount];
    for (int lane = 0; lane < kCount; ++lane) {
      outs[lane] = Lane(lane).out;
      for (int i = 0; i < 3; ++i) origins[i * kCount + lane] = Lane(lane).placement.position[i];
    }
    const bool local = job_.local;
    const bool has_own_scale = job_.extent.components == kComponents;
    const ptrdiff_t stride = stride_;
    const float* const records = records_;
    constexpr size_t kFloat = sizeof(float);
    size_t at = 0;
    for (const int slot : job_.slots) {
      const float* bone = records + slot * stride;
      const Vec3s<D> p = Plus(GetVector(bone, kPosition), GetVector(origins, 0));
      const Quats<D> q = GetRotation(bone);
      const Vec3s<D> own =
          has_own_scale ? GetVector(bone, kOwnScale) : Vec3s<D>{One(), One(), One()};
      if constexpr (kFormat == BoneFormat::kMatrix) {
        const Matrices<D> m = AxesOf(bone, local, own);
        StoreAcross<D>({m.x.x, m.x.y, m.x.z, m.y.x}, outs, at);
        StoreAcross<D>({m.y.y, m.y.z, m.z.x, m.z.y}, outs, at + 4 * kFloat);
        StoreAcross<D>({m.z.z, p.x, p.y, p.z}, outs, at + 8 * kFloat);
      } else {
        StoreAcross<D>({p.x, p.y, p.z, q.x}, outs, at);
        StoreAcross<D>(q, outs, at + 3 * kFloat);
      }
      if constexpr (kFormat != BoneFormat::kMatrix && kFormat != BoneFormat::kRigid) {
        Vec3s<D> s = ScaleOf(bone, local);
        if constexpr (kFormat != BoneFormat::kLocal) s = {s.x * own.x, s.y * own.y, s.z * own.z};
        StoreAcross<D>({q.w, s.x, s.y, s.z}, outs, at + 6 * kFloat);
        if constexpr (kFormat == BoneFormat::kLocal) {
          StoreAcross<D>({s.z, own.x, own.y, own.z}, outs, at + 9 * kFloat);
        } else if constexpr (kFormat == BoneFormat::kWhole) {
          const Matrices<D> m = AxesOf(bone, local, own);
          StoreAcross<D>({m.x.x, m.x.y, m.x.z, m.y.x}, outs, at + 10 * kFloat);
          StoreAcross<D>({m.y.x, m.y.y, m.y.z, m.z.x}, outs, at + 13 * kFloat);
          StoreAcross<D>({m.y.z, m.z.x, m.z.y, m.z.z}, outs, at + 15 * kFloat);
        }
      }
      at += FloatsPerBone(kFormat) * kFloat;
    }
  }

  const OutputJob& job_;
  ptrdiff_t stride_;  // Floats per record.
  float* records_;    // Slot 0's; the placement's is at kNoBone.
};

template <class D>
void OutputAtWidth(const OutputJob& job) {
  switch (job.scale_kind) {
    case ScaleKind::kNone:
      OutputKernel<D, ScaleKind::kNone>(job).Run();
      break;
    case ScaleKind::kUniform:
      OutputKernel<D, ScaleKind::kUniform>(job).Run();
      break;
    case ScaleKind::kGeneral:
      OutputKernel<D, ScaleKind::kGeneral>(job).Run();
      break;
  }
}

// A few characters take narrow vectors, which move less memory for the same bits.
inline void Output(const OutputJob& job) {
  if (job.lanes.size() <= 4) {
    OutputAtWidth<hn::CappedTag<float, 4>>(job);
  } else {
    OutputAtWidth<Wide>(job);
  }
}

}  // namespace posewire::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
