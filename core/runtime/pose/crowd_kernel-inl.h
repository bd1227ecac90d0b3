// The kernel from local poses to output, with a character in each lane: a bone depends on its
// parent, but characters do not depend on one another. Included once per instruction set.
#if defined(POSEWIRE_CORE_POSE_CROWD_KERNEL_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEWIRE_CORE_POSE_CROWD_KERNEL_INL_H_
#undef POSEWIRE_CORE_POSE_CROWD_KERNEL_INL_H_
#else
#define POSEWIRE_CORE_POSE_CROWD_KERNEL_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstring>

#include "core/runtime/pose/bone_writer-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posewire::HWY_NAMESPACE {

// How a job's scales are composed, from least work to most.
enum class Scales : uint8_t {
  kFixed,    // They never change, so FixedBone has them. For model space only.
  kUniform,  // As ScaleKind::kUniform.
  kGeneral,
};

// Runs one job on vectors of type D. Scratch holds a record of vectors for the placement and for
// each slot, which starts as the bone's local transform and is composed in place.
template <class D, Scales kKind>
class CrowdKernel {
 public:
  explicit CrowdKernel(const OutputJob& job)
      : job_(job), assets_(*job.assets), records_(job.scratch->data() + kStride) {}

  HWY_INLINE void Run() {
    Gather();
    if (!job_.local) Compose();
    WithFormat(job_.format, [this](auto format) HWY_ATTR { this->template Scatter<format()>(); });
  }

 private:
  using V = hn::Vec<D>;
  static constexpr ptrdiff_t kCount = hn::MaxLanes(D());
  // After the local components, for general scale: the matrix, and -1 if it mirrors or else 1.
  static constexpr int kAxes = kComponents;
  static constexpr int kHandedness = kAxes + 9;

  static constexpr std::array<ptrdiff_t, 3> kRecordVectors = {8, kComponents, kOutputBoneVectors};
  // Floats per record.
  static constexpr ptrdiff_t kStride = kRecordVectors[static_cast<int>(kKind)] * kCount;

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

  static HWY_INLINE Vec3s<D> Repeated(const std::array<float, 3>& v) {
    return {hn::Set(D(), v[0]), hn::Set(D(), v[1]), hn::Set(D(), v[2])};
  }

  // Takes some components of the first `slots` from the lanes' poses, four slots at a time.
  template <int kFirst, int kEnd>
  HWY_INLINE void GatherComponents(const float* const* poses, size_t slots) {
    float* record = records_;
    for (size_t slot = 0; slot < slots; slot += 4, record += 4 * kStride) {
      const size_t offset = slot / kBlockBones * kComponents * kBlockBones + slot % kBlockBones;
      HWY_UNROLL(4)
      for (int i = kFirst; i < kEnd; ++i) {
        const Four<D> bones = LoadAcross(D(), poses, offset + static_cast<size_t>(i) * kBlockBones);
        Put(bones.x, record, i);
        Put(bones.y, record + kStride, i);
        Put(bones.z, record + 2 * kStride, i);
        Put(bones.w, record + 3 * kStride, i);
      }
    }
  }

  // Gives a part of the slots from `first` on its values in the rest pose.
  HWY_INLINE void FillFromRest(int part, int first) {
    const PoseBlock* const rest = assets_.rest.data();
    for (int slot = first; slot < job_.extent.slots; ++slot) {
      for (int i = part; i < part + 3; ++i) {
        Put(hn::Set(D(), ComponentAt(rest, slot, i)), records_ + slot * kStride, i);
      }
    }
  }

  HWY_INLINE void Gather() {
    const float* poses[kCount];
    for (int lane = 0; lane < kCount; ++lane) poses[lane] = (*Lane(lane).pose)[0].data();
    const PoseExtent extent = job_.extent;
    GatherComponents<kRotation, kPosition>(poses, extent.slots);
    GatherComponents<kPosition, kScale>(poses, extent.moved_slots);
    if constexpr (kKind != Scales::kFixed) {
      FillFromRest(kPosition, extent.moved_slots);
      if (extent.components == kScale) FillFromRest(kScale, 0);
      if (extent.components > kScale) GatherComponents<kScale, kOwnScale>(poses, extent.slots);
      if (extent.components > kOwnScale) {
        GatherComponents<kOwnScale, kComponents>(poses, extent.slots);
      }
    }
  }

  // Roots hang from the placement's rotation. Its position is added last, so that a character far
  // from the origin rounds once and not at every bone.
  HWY_INLINE void PlaceRoots() {
    float* top = records_ - kStride;
    for (int lane = 0; lane < kCount; ++lane) {
      for (int i = 0; i < 4; ++i) top[i * kCount + lane] = Lane(lane).placement.rotation[i];
    }
    PutVector({hn::Zero(D()), hn::Zero(D()), hn::Zero(D())}, top, kPosition);
    if constexpr (kKind != Scales::kFixed) Put(One(), top, kScale);
    if constexpr (kKind == Scales::kGeneral) {
      PutAxes(ToMatrices(GetRotation(top), Vec3s<D>{One(), One(), One()}), top);
      Put(One(), top, kHandedness);
    }
  }

  // `offset` has been scaled.
  static HWY_INLINE void ComposeRigid(const float* parent, const Vec3s<D>& offset, float* bone) {
    const Quats<D> above = GetRotation(parent);
    PutVector(Plus(GetVector(parent, kPosition), Rotated(above, offset)), bone, kPosition);
    PutRotation(Product(above, GetRotation(bone)), bone);
  }

  HWY_INLINE void Compose() {
    PlaceRoots();
    float* const records = records_;
    float* bone = records;
    const FixedBone* rest = assets_.fixed_bones.data();
    const FixedBone* const end = rest + job_.extent.slots;
    const FixedBone* const unmoved = kKind == Scales::kFixed ? rest + job_.extent.moved_slots : end;
    for (; rest != unmoved; ++rest, bone += kStride) {
      const float* parent = records + rest->parent * kStride;
      if constexpr (kKind == Scales::kGeneral) {
        ComposeMatrices(parent, bone);
      } else if constexpr (kKind == Scales::kUniform) {
        const V scale = Get(parent, kScale);
        PutVector(Times(GetVector(bone, kScale), scale), bone, kScale);
        ComposeRigid(parent, Times(GetVector(bone, kPosition), scale), bone);
      } else {
        ComposeRigid(parent, Times(GetVector(bone, kPosition), hn::Set(D(), rest->parent_scale)),
                     bone);
      }
    }
    for (; rest != end; ++rest, bone += kStride) {
      ComposeRigid(records + rest->parent * kStride, Repeated(rest->offset), bone);
    }
  }

  // The matrix is exact. The rotation beside it follows core/runtime/math/orientation.h.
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
  static HWY_INLINE Vec3s<D> ScaleOf(const float* bone, const FixedBone& rest, bool local) {
    if constexpr (kKind == Scales::kFixed) return Repeated(rest.scale);
    if (kKind == Scales::kUniform || local) return GetVector(bone, kScale);
    const Matrices<D> m = GetAxes(bone);
    return {hn::Sqrt(SquaredLength(m.x)) * Get(bone, kHandedness), hn::Sqrt(SquaredLength(m.y)),
            hn::Sqrt(SquaredLength(m.z))};
  }

  template <BoneFormat kFormat>
  HWY_INLINE OutputBones<D> OutputOf(const float* bone, const FixedBone& rest,
                                     const float* origins) const {
    const bool local = kKind != Scales::kFixed && job_.local;
    OutputBones<D> out{Plus(GetVector(bone, kPosition), GetVector(origins, 0)),
                       GetRotation(bone),
                       ScaleOf(bone, rest, local),
                       {One(), One(), One()}};
    out.axes =
        kKind == Scales::kGeneral && !local ? GetAxes(bone) : ToMatrices(out.rotation, out.scale);
    if (kKind == Scales::kFixed || job_.extent.components < kComponents) return out;
    const Vec3s<D> own = out.own_scale = GetVector(bone, kOwnScale);
    if constexpr (kFormat != BoneFormat::kLocal) {
      out.scale = {out.scale.x * own.x, out.scale.y * own.y, out.scale.z * own.z};
    }
    if (!local) {
      out.axes = {Times(out.axes.x, own.x), Times(out.axes.y, own.y), Times(out.axes.z, own.z)};
    }
    return out;
  }

  template <BoneFormat kFormat>
  HWY_NOINLINE void Scatter() {
    std::byte* outs[kCount];
    HWY_ALIGN float origins[3 * kCount];
    for (int lane = 0; lane < kCount; ++lane) {
      outs[lane] = Lane(lane).out;
      for (int i = 0; i < 3; ++i) origins[i * kCount + lane] = Lane(lane).placement.position[i];
    }
    const float* const records = records_;
    const int* const slots = assets_.layout.slots.data();
    const FixedBone* const fixed_bones = assets_.fixed_bones.data();
    size_t at = 0;
    for (const int bone : job_.bones) {
      const ptrdiff_t slot = slots[bone];
      const OutputBones<D> out =
          OutputOf<kFormat>(records + slot * kStride, fixed_bones[slot], origins);
      if constexpr (kKind == Scales::kFixed && kFormat == BoneFormat::kTransform) {
        // The last two floats are the same for everyone, and need no transposing.
        const auto& [p, q, s, own, axes] = out;
        uint64_t last = 0;
        std::memcpy(&last, &fixed_bones[slot].scale[1], sizeof(last));
        StoreAcross<D>({p.x, p.y, p.z, q.x}, outs, at);
        StoreAcross<D>({q.y, q.z, q.w, s.x}, outs, at + 4 * sizeof(float));
        HWY_UNROLL(16)
        for (std::byte* const to : outs)
          std::memcpy(to + at + 8 * sizeof(float), &last, sizeof(last));
      } else {
        WriteBones<kFormat>(out, outs, at);
      }
      at += FloatsPerBone(kFormat) * sizeof(float);
    }
  }

  const OutputJob& job_;
  const PoseAssets& assets_;
  float* records_;  // Slot 0's; the placement's is at kNoBone.
};

}  // namespace posewire::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
