// Reading poses and clips' keys, with a bone in each lane. Included once per instruction set.
#if defined(POSEWIRE_CORE_POSE_KEYS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEWIRE_CORE_POSE_KEYS_INL_H_
#undef POSEWIRE_CORE_POSE_KEYS_INL_H_
#else
#define POSEWIRE_CORE_POSE_KEYS_INL_H_
#endif

#include <hwy/highway.h>

#include <type_traits>

#include "core/runtime/pose/kernels.h"
#include "core/runtime/pose/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posewire::HWY_NAMESPACE {

// For a lambda that is the body of a kernel's loop.
#undef POSEWIRE_BODY
#define POSEWIRE_BODY HWY_ATTR __attribute__((always_inline))

using Floats = hn::Vec<Wide>;
using Rotations = Quats<Wide>;
using Vectors = Vec3s<Wide>;

HWY_INLINE Floats Splat(float value) { return hn::Set(Wide(), value); }

HWY_INLINE Floats Read(const BlockFloats& floats, ptrdiff_t lane) {
  return hn::Load(Wide(), floats.data() + lane);
}
HWY_INLINE Vectors ReadVectors(const BlockFloats* first, ptrdiff_t lane) {
  return {Read(first[0], lane), Read(first[1], lane), Read(first[2], lane)};
}
HWY_INLINE Rotations ReadRotations(const BlockFloats* first, ptrdiff_t lane) {
  return {Read(first[0], lane), Read(first[1], lane), Read(first[2], lane), Read(first[3], lane)};
}

HWY_INLINE void Write(Floats value, BlockFloats& floats, ptrdiff_t lane) {
  hn::Store(value, Wide(), floats.data() + lane);
}
HWY_INLINE void Write(const Vectors& v, BlockFloats* first, ptrdiff_t lane) {
  Write(v.x, first[0], lane);
  Write(v.y, first[1], lane);
  Write(v.z, first[2], lane);
}
HWY_INLINE void Write(const Rotations& q, BlockFloats* first, ptrdiff_t lane) {
  Write(Vectors{q.x, q.y, q.z}, first, lane);
  Write(q.w, first[3], lane);
}

// Two components of narrow rotations, as NarrowRotationIndex() lays them out. The sums are exact.
HWY_INLINE void MixKeyPairs(const Layer& layer, const int16_t* even, const int16_t* odd,
                            Floats& first, Floats& second) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
  const auto even_weight = static_cast<int32_t>(layer.weights_odd_low >> 16);
  const auto odd_weight = static_cast<int32_t>(layer.weights_even_low >> 16);
  HWY_ALIGN std::array<std::array<float, kLanes>, 2> sums;
  for (int i = 0; i < 2 * kLanes; ++i) {
    sums[i % 2][i / 2] = static_cast<float>(even[i] * even_weight + odd[i ^ 1] * odd_weight);
  }
  first = hn::Load(Wide(), sums[0].data());
  second = hn::Load(Wide(), sums[1].data());
#else
  using Whole = hn::RebindToSigned<Wide>;
  using Halves = hn::Repartition<int16_t, Wide>;
  const auto mix = [](auto low, auto high, uint32_t weights) POSEWIRE_BODY {
    auto spare = hn::Zero(Whole());
    const auto sums = hn::ReorderWidenMulAccumulate(
        Whole(), hn::OddEven(high, low),
        hn::BitCast(Halves(), hn::Set(Whole(), static_cast<int32_t>(weights))), hn::Zero(Whole()),
        spare);
    return hn::ConvertTo(Wide(), hn::RearrangeToOddPlusEven(sums, spare));
  };
  const auto even_pairs = hn::LoadU(Halves(), even);
  const auto odd_pairs = hn::LoadU(Halves(), odd);
  first = mix(even_pairs, odd_pairs, layer.weights_even_low);
  second = mix(odd_pairs, even_pairs, layer.weights_odd_low);
#endif
}

// One component of a group that has an array of `Key` for each.
template <typename Key>
HWY_INLINE Floats MixKeys(const Layer& layer, const KeyGroup& group, ptrdiff_t lane,
                          ptrdiff_t component) {
  const auto read = [&](const std::byte* frame) POSEWIRE_BODY {
    const Key* keys = reinterpret_cast<const Key*>(frame + group.keys) + lane;
    const auto loaded = hn::LoadU(hn::Rebind<Key, Wide>(), keys + component * kBlockBones);
    if constexpr (std::is_same_v<Key, float>) {
      return loaded;
    } else {
      return hn::ConvertTo(Wide(), hn::PromoteTo(hn::RebindToSigned<Wide>(), loaded));
    }
  };
  return Mix(read(layer.first), read(layer.second), Splat(layer.share));
}

HWY_INLINE Floats LengthOf(const Rotations& q) { return hn::Sqrt(DotProduct(q, q)); }

// Calls `use(i, rotations, length)` for `kVectors` vectors of a block, from `lane` on. Rotations
// are not normalised: what uses them can fold the length into a weight, and spare a division.
template <int kVectors, class Use>
HWY_INLINE void ReadRotationKeys(const Layer& layer, size_t block, ptrdiff_t lane, const Use& use) {
  const KeyGroup& group = layer.blocks[block][0];
  if (group.format == KeyFormat::kNarrow) {
    const auto* const even = reinterpret_cast<const int16_t*>(layer.even + group.keys) + 2 * lane;
    const auto* const odd = reinterpret_cast<const int16_t*>(layer.odd + group.keys) + 2 * lane;
    HWY_UNROLL(2)
    for (int i = 0; i < kVectors; ++i) {
      const int xy = NarrowRotationIndex(0, i * kLanes, 0);
      const int zw = NarrowRotationIndex(0, i * kLanes, 2);
      Rotations q{};
      MixKeyPairs(layer, even + xy, odd + xy, q.x, q.y);
      MixKeyPairs(layer, even + zw, odd + zw, q.z, q.w);
      use(i, q, LengthOf(q));
    }
  } else if (HWY_LIKELY(group.format == KeyFormat::kConstant)) {
    HWY_UNROLL(2)
    for (ptrdiff_t i = 0; i < kVectors; ++i) {
      use(i, ReadRotations(layer.constants + group.constants, lane + i * kLanes),
          Splat(layer.rotation_length));
    }
  } else {
    HWY_UNROLL(2)
    for (ptrdiff_t i = 0; i < kVectors; ++i) {
      const auto key = [&](int component) POSEWIRE_BODY {
        return MixKeys<float>(layer, group, lane + i * kLanes, component);
      };
      const Rotations q{key(0), key(1), key(2), key(3)};
      use(i, q, LengthOf(q));
    }
  }
}

// `part` is kPosition, kScale or kOwnScale.
HWY_INLINE Vectors ReadVectorKeys(const Layer& layer, size_t block, ptrdiff_t lane, int part) {
  const KeyGroup& group = layer.blocks[block][part / 3];
  const BlockFloats* const fixed = layer.constants + group.constants;
  if (group.format == KeyFormat::kConstant) return ReadVectors(fixed, lane);
  const auto narrow = [&](ptrdiff_t i) POSEWIRE_BODY {
    return Read(fixed[2 * i], lane) +
           MixKeys<int16_t>(layer, group, lane, i) * Read(fixed[2 * i + 1], lane);
  };
  if (HWY_LIKELY(group.format == KeyFormat::kNarrow)) return {narrow(0), narrow(1), narrow(2)};
  const auto wide = [&](int i) POSEWIRE_BODY { return MixKeys<float>(layer, group, lane, i); };
  return {wide(0), wide(1), wide(2)};
}

}  // namespace posewire::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
