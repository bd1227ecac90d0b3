// The kernel from one character's local pose to model space, for scales that never change. It gives
// the bits that CrowdKernel does. Included once per instruction set.
#if defined(POSEWIRE_CORE_POSE_LONE_KERNEL_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEWIRE_CORE_POSE_LONE_KERNEL_INL_H_
#undef POSEWIRE_CORE_POSE_LONE_KERNEL_INL_H_
#else
#define POSEWIRE_CORE_POSE_LONE_KERNEL_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstring>

#include "core/runtime/pose/bone_writer-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posewire::HWY_NAMESPACE {

// With nobody to fill other lanes, a bone's four components take them while it is composed.
class LoneKernel {
 public:
  LoneKernel(const OutputJob& job, const OutputLane& character)
      : job_(job),
        character_(character),
        fixed_bones_(job.assets->fixed_bones.data()),
        records_(reinterpret_cast<Record*>(job.scratch) + 1) {}

  HWY_INLINE void Run() {
    Gather();
    Compose();
    WithFormat(job_.format, [this](auto format) HWY_ATTR {
      if constexpr (format() == BoneFormat::kRigid || format() == BoneFormat::kTransform) {
        WriteOneByOne<format()>();
      } else {
        WriteAcross<format()>();
      }
    });
  }

 private:
  // Highway has no shuffle by constants, so this is the compiler's own vector.
  using Float4 [[gnu::may_alias]] = float __attribute__((vector_size(16)));
  using Bits4 = uint32_t __attribute__((vector_size(16)));

  struct [[gnu::may_alias]] Record {
    Float4 rotation;
    Float4 position;  // Its last lane is spare.
  };

  template <int... kLanes>
  static HWY_INLINE Float4 Pick(Float4 v) {
    return __builtin_shufflevector(v, v, kLanes...);
  }
  static HWY_INLINE Float4 Load(const float* floats) {
    Float4 v;
    std::memcpy(&v, floats, sizeof(v));
    return v;
  }

  HWY_INLINE void Gather() {
    Record* record = records_;
    for (size_t slot = 0, end = job_.extent.slots; slot < end; slot += 4, record += 4) {
      const float* first = &character_.pose[slot / kBlockBones][kRotation][slot % kBlockBones];
      const auto component = [first](ptrdiff_t i)
                                 HWY_ATTR { return Load(first + i * kBlockBones); };
      const Float4 low_xy = __builtin_shufflevector(component(0), component(1), 0, 4, 1, 5);
      const Float4 low_zw = __builtin_shufflevector(component(2), component(3), 0, 4, 1, 5);
      const Float4 high_xy = __builtin_shufflevector(component(0), component(1), 2, 6, 3, 7);
      const Float4 high_zw = __builtin_shufflevector(component(2), component(3), 2, 6, 3, 7);
      record[0].rotation = __builtin_shufflevector(low_xy, low_zw, 0, 1, 4, 5);
      record[1].rotation = __builtin_shufflevector(low_xy, low_zw, 2, 3, 6, 7);
      record[2].rotation = __builtin_shufflevector(high_xy, high_zw, 0, 1, 4, 5);
      record[3].rotation = __builtin_shufflevector(high_xy, high_zw, 2, 3, 6, 7);
    }
  }

  // Rotated() and Product() of lanes-inl.h.
  static HWY_INLINE void ComposeBone(const Record& parent, Float4 offset, Record& bone) {
    const Float4 a = parent.rotation;
    const Float4 a_w = Pick<3, 3, 3, 3>(a);
    const Float4 a_yzx = Pick<1, 2, 0, 1>(a);
    const Float4 a_zxy = Pick<2, 0, 1, 2>(a);
    const auto cross_axis_with = [&](Float4 v) HWY_ATTR {
      return a_yzx * Pick<2, 0, 1, 1>(v) - a_zxy * Pick<1, 2, 0, 2>(v);
    };
    const Float4 cross = cross_axis_with(offset);
    const Float4 twice = cross + cross;
    bone.position = parent.position + ((offset + twice * a_w) + cross_axis_with(twice));

    const Float4 b = bone.rotation;
    const Float4 sums = Pick<0, 1, 2, 0>(a) * Pick<3, 3, 3, 0>(b) + a_yzx * Pick<2, 0, 1, 1>(b);
    const Bits4 negate_w = {0, 0, 0, 1U << 31};
    bone.rotation = (a_w * b - a_zxy * Pick<1, 2, 0, 2>(b)) +
                    reinterpret_cast<Float4>(reinterpret_cast<Bits4>(sums) ^ negate_w);
  }

  HWY_INLINE void Compose() {
    Record* const records = records_;
    records[kNoBone] = {Load(character_.placement.rotation.data()), Float4{}};
    const FixedBone* const rest = fixed_bones_;
    const PoseBlock* const pose = character_.pose;
    ptrdiff_t slot = 0;
    for (const ptrdiff_t end = job_.extent.moved_slots; slot < end; ++slot) {
      const auto position = [&](int i) {
        return ComponentAt(pose, static_cast<int>(slot), kPosition + i);
      };
      const Float4 offset = {position(0), position(1), position(2), 0};
      ComposeBone(records[rest[slot].parent], offset * rest[slot].parent_scale, records[slot]);
    }
    for (const ptrdiff_t end = job_.extent.slots; slot < end; ++slot) {
      const auto* const offset = reinterpret_cast<const Float4*>(&rest[slot]);
      ComposeBone(records[rest[slot].parent], *offset, records[slot]);
    }
  }

  template <BoneFormat kFormat>
  HWY_INLINE void WriteOneByOne() const {
    const auto [x, y, z] = character_.placement.position;
    const Float4 origin = {x, y, z, 0};
    const int* const slots = job_.assets->layout.slots.data();
    const Record* const records = records_;
    const FixedBone* const rest = fixed_bones_;
    std::byte* out = character_.out;
    for (const int bone : job_.bones) {
      const ptrdiff_t slot = slots[bone];
      const Float4 position = records[slot].position + origin;
      std::memcpy(out, &position, sizeof(position));
      std::memcpy(out + 3 * sizeof(float), &records[slot].rotation, sizeof(Float4));
      if constexpr (kFormat == BoneFormat::kTransform) {
        std::memcpy(out + 7 * sizeof(float), &rest[slot].scale, sizeof(FixedBone::scale));
      }
      out += FloatsPerBone(kFormat) * sizeof(float);
    }
  }

  // Matrices take arithmetic, so these go a bone to a lane. Spare lanes repeat the last bone.
  template <BoneFormat kFormat>
  HWY_INLINE void WriteAcross() const {
    using D = hn::CappedTag<float, 8>;
    constexpr size_t kCount = hn::MaxLanes(D());
    const auto [x, y, z] = character_.placement.position;
    const Vec3s<D> origin{hn::Set(D(), x), hn::Set(D(), y), hn::Set(D(), z)};
    const std::span<const int> bones = job_.bones;
    for (size_t first = 0; first < bones.size(); first += kCount) {
      const float* records[kCount];
      const float* rests[kCount];
      std::byte* outs[kCount];
      for (size_t lane = 0; lane < kCount; ++lane) {
        const size_t index = std::min(first + lane, bones.size() - 1);
        const int slot = job_.assets->layout.slots[bones[index]];
        records[lane] = reinterpret_cast<const float*>(&records_[slot]);
        rests[lane] = fixed_bones_[slot].scale.data();
        outs[lane] = character_.out + index * FloatsPerBone(kFormat) * sizeof(float);
      }
      const Four<D> position = LoadAcross(D(), records, 4);
      const Four<D> scale = LoadAcross(D(), rests, 0);
      OutputBones<D> out{Plus(Vec3s<D>{position.x, position.y, position.z}, origin),
                         LoadAcross(D(), records, 0),
                         {scale.x, scale.y, scale.z}};
      out.axes = ToMatrices(out.rotation, out.scale);
      WriteBones<kFormat>(out, outs, 0);
    }
  }

  const OutputJob& job_;
  const OutputLane& character_;
  const FixedBone* fixed_bones_;
  Record* records_;  // Slot 0's; the placement's is at kNoBone.
};

}  // namespace posewire::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
