// Reading a local pose, from memory or from a clip's keys, with a bone in each lane. Included once
// per instruction set.
#if defined(POSEWIRE_CORE_POSE_OPERANDS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEWIRE_CORE_POSE_OPERANDS_INL_H_
#undef POSEWIRE_CORE_POSE_OPERANDS_INL_H_
#else
#define POSEWIRE_CORE_POSE_OPERANDS_INL_H_
#endif

#include <hwy/highway.h>

#include <type_traits>

#include "core/pose/kernels.h"
#include "core/pose/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posewire::HWY_NAMESPACE {

// For a lambda that is the body of a kernel's loop.
#undef POSEWIRE_BODY
#define POSEWIRE_BODY HWY_ATTR __attribute__((always_inline))

using Floats = hn::Vec<Wide>;
using Rotations = Quats<Wide>;
using Vectors = Vec3s<Wide>;

HWY_INLINE Floats Splat(float value) { return hn::Set(Wide(), value); }

HWY_INLINE Floats Read(const BlockFloats& floats, int lane) {
  return hn::Load(Wide(), floats.data() + lane);
}
HWY_INLINE Vectors ReadVectors(const BlockFloats* first, int lane) {
  return {Read(first[0], lane), Read(first[1], lane), Read(first[2], lane)};
}
HWY_INLINE Rotations ReadRotations(const BlockFloats* first, int lane) {
  return {Read(first[0], lane), Read(first[1], lane), Read(first[2], lane), Read(first[3], lane)};
}

HWY_INLINE void Write(Floats value, BlockFloats& floats, int lane) {
  hn::Store(value, Wide(), floats.data() + lane);
}
HWY_INLINE void Write(const Vectors& v, BlockFloats* first, int lane) {
  Write(v.x, first[0], lane);
  Write(v.y, first[1], lane);
  Write(v.z, first[2], lane);
}
HWY_INLINE void Write(const Rotations& q, BlockFloats* first, int lane) {
  Write(Vectors{q.x, q.y, q.z}, first, lane);
  Write(q.w, first[3], lane);
}

// Calls `body(lane)` with the first lane of each vector in a block, until it has covered `bones`.
template <class Body>
HWY_INLINE void ForEachVector(int bones, const Body& body) {
  body(0);
  if constexpr (2 * kLanes == kBlockBones) {
    if (bones > kLanes) body(kLanes);
  } else {
    for (int lane = kLanes; lane < kBlockBones && lane < bones; lane += kLanes) body(lane);
  }
}

// Rotations as keys interpolate to them, of any length. What uses them can often fold the length
// into a weight, and spare a division.
struct LooseRotations : Rotations {};

HWY_INLINE Rotations Normalised(const Rotations& q) { return q; }
HWY_INLINE Rotations Normalised(const LooseRotations& q) { return Unit(q); }

HWY_INLINE Floats TimesLength(Floats weight, const Rotations& /*unit*/) { return weight; }
HWY_INLINE Floats TimesLength(Floats weight, const LooseRotations& q) {
  return weight * hn::Sqrt(DotProduct(q, q));
}

// An operand's two functions call `use(lane, values)` for each vector of a block's first `bones`.
class StoredOperand {
 public:
  explicit StoredOperand(const Operand& operand) : pose_(operand.pose) {}

  template <class Use>
  HWY_INLINE void ForRotations(size_t block, int bones, const Use& use) const {
    ForEachVector(bones, [&](int lane) POSEWIRE_BODY {
      use(lane, ReadRotations(&pose_[block][kRotation], lane));
    });
  }

  // `part` is kPosition, kScale or kOwnScale.
  template <class Use>
  HWY_INLINE void ForVectors(size_t block, int bones, int part, const Use& use) const {
    ForEachVector(
        bones, [&](int lane) POSEWIRE_BODY { use(lane, ReadVectors(&pose_[block][part], lane)); });
  }

 private:
  const PoseBlock* pose_;
};

// Two neighbouring frames of a clip, and a point between them.
class SampledOperand {
 public:
  HWY_INLINE explicit SampledOperand(const Operand& operand)
      : blocks_(operand.clip->blocks.data()), constants_(operand.clip->constants.data()) {
    const auto [frame, share] = operand.at;
    first_ = operand.clip->Frame(frame);
    second_ = first_ + operand.clip->frame_bytes;
    share_ = static_cast<float>(share);
    // These choose in arithmetic, since a crowd would mispredict a branch half the time.
    const uint32_t swapped = frame % 2;
    even_ = first_ + swapped * operand.clip->frame_bytes;
    odd_ = second_ - swapped * operand.clip->frame_bytes;
    // Flipping all 15 bits subtracts from kWhole.
    const auto odd_weight =
        static_cast<int32_t>(static_cast<uint32_t>(share_ * kWhole + 0.5F) ^ (swapped * kWhole));
    even_low_ = hn::Set(Integers(), (kWhole - odd_weight) | odd_weight << 16);
    odd_low_ = hn::Set(Integers(), odd_weight | (kWhole - odd_weight) << 16);
  }

  template <class Use>
  HWY_INLINE void ForRotations(size_t block, int bones, const Use& use) const {
    const KeyGroup& group = blocks_[block].rotation;
    if (group.format == KeyFormat::kNarrow) {
      const std::byte* const even = even_ + group.keys;
      const std::byte* const odd = odd_ + group.keys;
      ForEachVector(bones, [&](int lane) POSEWIRE_BODY {
        LooseRotations q;
        MixPairs(even, odd, NarrowRotationIndex(0, lane, 0), q.x, q.y);
        MixPairs(even, odd, NarrowRotationIndex(0, lane, 2), q.z, q.w);
        use(lane, q);
      });
    } else if (group.format == KeyFormat::kConstant) {
      const BlockFloats* const fixed = constants_ + group.constants;
      ForEachVector(bones, [&](int lane) POSEWIRE_BODY { use(lane, ReadRotations(fixed, lane)); });
    } else {
      ForEachVector(bones, [&](int lane) POSEWIRE_BODY {
        const auto key = [&](int i) POSEWIRE_BODY { return Keys<float>(group, lane, i); };
        use(lane, LooseRotations{{key(0), key(1), key(2), key(3)}});
      });
    }
  }

  template <class Use>
  HWY_INLINE void ForVectors(size_t block, int bones, int part, const Use& use) const {
    const KeyGroup& group = part == kPosition ? blocks_[block].position : blocks_[block].scale;
    const BlockFloats* const fixed = constants_ + group.constants;
    ForEachVector(bones, [&](int lane) POSEWIRE_BODY {
      const auto narrow = [&](ptrdiff_t i) POSEWIRE_BODY {
        return Read(fixed[2 * i], lane) +
               Keys<int16_t>(group, lane, i) * Read(fixed[2 * i + 1], lane);
      };
      const auto wide = [&](int i) POSEWIRE_BODY { return Keys<float>(group, lane, i); };
      Vectors v;
      if (part == kOwnScale) {
        v = {Splat(1), Splat(1), Splat(1)};
      } else if (group.format == KeyFormat::kNarrow) {
        v = {narrow(0), narrow(1), narrow(2)};
      } else if (group.format == KeyFormat::kConstant) {
        v = ReadVectors(fixed, lane);
      } else {
        v = {wide(0), wide(1), wide(2)};
      }
      use(lane, v);
    });
  }

 private:
  using Integers = hn::RebindToSigned<Wide>;
  // The sum of two frames' integer weights. Rounding them moves a rotation less than its keys'
  // does.
  static constexpr int32_t kWhole = 32767;

  // Two components of narrow rotations, as NarrowRotationIndex() lays them out. The sums are exact.
  HWY_INLINE void MixPairs(const std::byte* even, const std::byte* odd, int index, Floats& first,
                           Floats& second) const {
    const int16_t* const even_keys = reinterpret_cast<const int16_t*>(even) + index;
    const int16_t* const odd_keys = reinterpret_cast<const int16_t*>(odd) + index;
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
    const int32_t odd_weight = hn::GetLane(even_low_) >> 16;
    HWY_ALIGN std::array<std::array<float, kLanes>, 2> sums;
    for (int i = 0; i < 2 * kLanes; ++i) {
      sums[i % 2][i / 2] =
          static_cast<float>(even_keys[i] * (kWhole - odd_weight) + odd_keys[i ^ 1] * odd_weight);
    }
    first = hn::Load(Wide(), sums[0].data());
    second = hn::Load(Wide(), sums[1].data());
#else
    const hn::Repartition<int16_t, Wide> halves;
    const auto mix = [&](auto low, auto high, auto weights) POSEWIRE_BODY {
      auto spare = hn::Zero(Integers());
      const auto sums =
          hn::ReorderWidenMulAccumulate(Integers(), hn::OddEven(high, low),
                                        hn::BitCast(halves, weights), hn::Zero(Integers()), spare);
      return hn::ConvertTo(Wide(), hn::RearrangeToOddPlusEven(sums, spare));
    };
    const auto even_pairs = hn::LoadU(halves, even_keys);
    const auto odd_pairs = hn::LoadU(halves, odd_keys);
    first = mix(even_pairs, odd_pairs, even_low_);
    second = mix(odd_pairs, even_pairs, odd_low_);
#endif
  }

  // One component of a group that has an array for each.
  template <typename Key>
  HWY_INLINE Floats Keys(const KeyGroup& group, int lane, ptrdiff_t component) const {
    const auto read = [&](const std::byte* frame) POSEWIRE_BODY {
      const Key* keys = reinterpret_cast<const Key*>(frame + group.keys);
      const auto loaded = hn::LoadU(hn::Rebind<Key, Wide>(), keys + component * kBlockBones + lane);
      if constexpr (std::is_same_v<Key, float>) {
        return loaded;
      } else {
        return hn::ConvertTo(Wide(), hn::PromoteTo(Integers(), loaded));
      }
    };
    return Mix(read(first_), read(second_), Splat(share_));
  }

  // The frames' weights in the halves of each lane, with the even frame's or the odd one's low.
  hn::Vec<Integers> even_low_;
  hn::Vec<Integers> odd_low_;
  const PackedBlock* blocks_;
  const BlockFloats* constants_;
  const std::byte* even_;
  const std::byte* odd_;
  const std::byte* first_;
  const std::byte* second_;
  float share_;
};

}  // namespace posewire::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
