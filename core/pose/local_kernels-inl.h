// Kernels on one character's local pose, with a bone in each lane. Included once per instruction
// set.
#if defined(POSEWIRE_CORE_POSE_LOCAL_KERNELS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEWIRE_CORE_POSE_LOCAL_KERNELS_INL_H_
#undef POSEWIRE_CORE_POSE_LOCAL_KERNELS_INL_H_
#else
#define POSEWIRE_CORE_POSE_LOCAL_KERNELS_INL_H_
#endif

#include <hwy/highway.h>

#include "core/pose/kernels.h"
#include "core/pose/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posewire::HWY_NAMESPACE {

using Floats = hn::Vec<Wide>;
using Rotations = Quats<Wide>;

// The first of a vector's worth of bones.
struct Bones {
  explicit Bones(unsigned slot) : block(slot / kBlockBones), lane(slot % kBlockBones) {}

  unsigned block;
  unsigned lane;
};

HWY_INLINE Floats Read(const BlockFloats& floats, Bones at) {
  return hn::Load(Wide(), floats.data() + at.lane);
}
HWY_INLINE Floats Read(const PoseBlock* pose, Bones at, int component) {
  return Read(pose[at.block][component], at);
}
HWY_INLINE void Write(Floats value, PoseBlock* pose, Bones at, int component) {
  hn::Store(value, Wide(), pose[at.block][component].data() + at.lane);
}

HWY_INLINE Rotations ReadRotations(const BlockFloats* first, Bones at) {
  return {Read(first[0], at), Read(first[1], at), Read(first[2], at), Read(first[3], at)};
}
HWY_INLINE Rotations ReadRotations(const PoseBlock* pose, Bones at) {
  return ReadRotations(&pose[at.block][kRotation], at);
}
HWY_INLINE void WriteRotations(const Rotations& q, PoseBlock* pose, Bones at) {
  Write(q.x, pose, at, kRotation);
  Write(q.y, pose, at, kRotation + 1);
  Write(q.z, pose, at, kRotation + 2);
  Write(q.w, pose, at, kRotation + 3);
}

// One component of a group's keys in one frame.
template <KeyFormat kFormat>
HWY_INLINE Floats ReadKeys(const std::byte* group, Bones at, int component) {
  const unsigned index = component * kBlockBones + at.lane;
  if constexpr (kFormat == KeyFormat::kWide) {
    return hn::LoadU(Wide(), reinterpret_cast<const float*>(group) + index);
  } else {
    const auto keys =
        hn::LoadU(hn::Rebind<int16_t, Wide>(), reinterpret_cast<const int16_t*>(group) + index);
    return hn::ConvertTo(Wide(), hn::PromoteTo(hn::Rebind<int32_t, Wide>(), keys));
  }
}

// Two neighbouring frames of a clip, and a point between them.
struct Sampler {
  template <KeyFormat kFormat>
  HWY_INLINE Floats Keys(const KeyGroup& group, Bones at, int component) const {
    return Mix(ReadKeys<kFormat>(first + group.keys, at, component),
               ReadKeys<kFormat>(second + group.keys, at, component), share);
  }

  template <KeyFormat kFormat>
  HWY_INLINE Rotations RotationKeys(const KeyGroup& group, Bones at) const {
    return Unit(Rotations{Keys<kFormat>(group, at, 0), Keys<kFormat>(group, at, 1),
                          Keys<kFormat>(group, at, 2), Keys<kFormat>(group, at, 3)});
  }

  HWY_INLINE void SampleRotations(KeyGroup group, Bones at, PoseBlock* out) const {
    if (group.format == KeyFormat::kNarrow) {
      WriteRotations(RotationKeys<KeyFormat::kNarrow>(group, at), out, at);
    } else if (group.format == KeyFormat::kConstant) {
      WriteRotations(ReadRotations(constants + group.constants, at), out, at);
    } else {
      WriteRotations(RotationKeys<KeyFormat::kWide>(group, at), out, at);
    }
  }

  HWY_INLINE void SampleVectors(KeyGroup group, Bones at, int part, PoseBlock* out) const {
    const BlockFloats* fixed = constants + group.constants;
    if (group.format == KeyFormat::kConstant) {
      HWY_UNROLL(3)
      for (int i = 0; i < 3; ++i) Write(Read(fixed[i], at), out, at, part + i);
    } else if (group.format == KeyFormat::kNarrow) {
      HWY_UNROLL(3)
      for (int i = 0; i < 3; ++i, fixed += 2) {
        Write(Read(fixed[0], at) + Keys<KeyFormat::kNarrow>(group, at, i) * Read(fixed[1], at), out,
              at, part + i);
      }
    } else {
      for (int i = 0; i < 3; ++i) Write(Keys<KeyFormat::kWide>(group, at, i), out, at, part + i);
    }
  }

  Floats share;
  const std::byte* first;
  const std::byte* second;
  const BlockFloats* constants;
};

inline void Sample(const PackedClip& clip, FramePoint point, PoseExtent extent, PoseBlock* out) {
  const Sampler sampler{hn::Set(Wide(), static_cast<float>(point.share)), clip.Frame(point.frame),
                        clip.Frame(point.frame + 1), clip.constants.data()};
  const PackedBlock* blocks = clip.blocks.data();
  for (int slot = 0; slot < extent.slots; slot += kLanes) {
    const Bones at(slot);
    const PackedBlock& block = blocks[at.block];
    sampler.SampleRotations(block.rotation, at, out);
    sampler.SampleVectors(block.position, at, kPosition, out);
    if (extent.components > kScale) sampler.SampleVectors(block.scale, at, kScale, out);
    for (int i = kOwnScale; i < extent.components; ++i) Write(hn::Set(Wide(), 1.0F), out, at, i);
  }
}

HWY_INLINE void BlendBones(const PoseBlock* a, const PoseBlock* b, Floats weight, Bones at,
                           int components, PoseBlock* out) {
  const Rotations from = ReadRotations(a, at);
  const Rotations to = ReadRotations(b, at);
  WriteRotations(MixAligned(from, OnSide(to, DotProduct(from, to)), weight), out, at);
  for (int part = kPosition; part < components; part += 3) {
    HWY_UNROLL(3)
    for (int i = part; i < part + 3; ++i) {
      Write(Mix(Read(a, at, i), Read(b, at, i), weight), out, at, i);
    }
  }
}

inline void BlendPoses(const PoseBlock* a, const PoseBlock* b, float weight, PoseExtent extent,
                       PoseBlock* out) {
  for (int slot = 0; slot < extent.slots; slot += kLanes) {
    BlendBones(a, b, hn::Set(Wide(), weight), Bones(slot), extent.components, out);
  }
}

inline void BlendMasked(const PoseBlock* a, const PoseBlock* b, float weight, const BoneMask& mask,
                        PoseExtent extent, PoseBlock* out) {
  for (int slot = 0; slot < extent.slots; slot += kLanes) {
    const Bones at(slot);
    // Skipping goes by block, not by vector, or the width would decide which bones are
    // renormalised.
    if (mask.covers_block[at.block] != 0) {
      const Floats weights = Read(mask.weights[at.block], at) * hn::Set(Wide(), weight);
      BlendBones(a, b, weights, at, extent.components, out);
    } else if (a != out) {
      for (int i = 0; i < extent.components; ++i) Write(Read(a, at, i), out, at, i);
    }
  }
}

inline void AddPoses(const PoseBlock* a, const PoseBlock* difference, float weight, bool turn,
                     PoseExtent extent, PoseBlock* out) {
  const Floats zero = hn::Zero(Wide());
  const Floats one = hn::Set(Wide(), 1.0F);
  const Floats weights = hn::Set(Wide(), weight);
  for (int slot = 0; slot < extent.slots; slot += kLanes) {
    const Bones at(slot);
    Rotations rotations = ReadRotations(a, at);
    if (turn) {
      const Rotations whole = ReadRotations(difference, at);
      rotations = Product(
          rotations, MixAligned(Rotations{zero, zero, zero, one}, OnSide(whole, whole.w), weights));
    }
    WriteRotations(rotations, out, at);
    HWY_UNROLL(3)
    for (int i = kPosition; i < kScale; ++i) {
      Write(Read(a, at, i) + Read(difference, at, i) * weights, out, at, i);
    }
    for (int i = kScale; i < extent.components; ++i) {
      Write(Read(a, at, i) * Mix(one, Read(difference, at, i), weights), out, at, i);
    }
  }
}

inline void Offset(const PoseBlock* a, const PoseBlock* offset, float weight, PoseExtent extent,
                   PoseBlock* out) {
  const Floats weights = hn::Set(Wide(), weight);
  for (int slot = 0; slot < extent.slots; slot += kLanes) {
    const Bones at(slot);
    const Rotations whole = ReadRotations(offset, at);
    const Vec3s<Wide> r = Times(Vec3s<Wide>{whole.x, whole.y, whole.z}, weights);
    const Rotations turn{r.x + r.x, r.y + r.y, r.z + r.z, hn::Set(Wide(), 1.0F) - SquaredLength(r)};
    WriteRotations(Unit(Product(turn, ReadRotations(a, at))), out, at);
    for (int i = kPosition; i < extent.components; ++i) {
      Write(Read(a, at, i) + Read(offset, at, i) * weights, out, at, i);
    }
  }
}

}  // namespace posewire::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
