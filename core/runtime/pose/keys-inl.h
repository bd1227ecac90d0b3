// Reading poses and clips' keys, with a bone in each lane. Included once per instruction set.
#if defined(POSEWIRE_CORE_POSE_KEYS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEWIRE_CORE_POSE_KEYS_INL_H_
#undef POSEWIRE_CORE_POSE_KEYS_INL_H_
#else
#define POSEWIRE_CORE_POSE_KEYS_INL_H_
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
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

#if HWY_TARGET != HWY_AVX3 && HWY_TARGET != HWY_SCALAR
// By the bits of the lanes that move: for each lane, its place among those, or else -1. WebAssembly
// shuffles bytes, so there a place is the numbers of its four.
alignas(64) inline constexpr auto kMovingPlaces = [] {
  std::array<std::array<int32_t, kLanes>, 1U << kLanes> table{};
  for (unsigned bits = 0; bits < table.size(); ++bits) {
    for (int lane = 0; lane < kLanes; ++lane) {
      const int place = std::popcount(bits & ((1U << lane) - 1));
      const int entry = HWY_TARGET == HWY_WASM ? place * 0x04040404 + 0x03020100 : place;
      table[bits][lane] = (bits >> lane & 1) != 0 ? entry : -1;
    }
  }
  return table;
}();
#endif

// The bones that move, among one vector's worth of a key group.
class MovingLanes {
 public:
  HWY_INLINE MovingLanes(const KeyGroup& group, ptrdiff_t lane)
      : bits_(group.moving >> lane & kAll),
        first_(kLanes == kBlockBones ? 0 : std::popcount(group.moving & ((1U << lane) - 1))) {}

  bool all() const { return bits_ == kAll; }
  // Where their keys start in the group's arrays.
  ptrdiff_t first() const { return first_; }

  // Their values, which lead `packed`, each in its own lane of `still`.
  HWY_INLINE Floats Expand(Floats packed, Floats still) const {
#if HWY_TARGET == HWY_AVX3
    return {_mm512_mask_expand_ps(still.raw, bits_, packed.raw)};
#elif HWY_TARGET == HWY_SCALAR
    return all() ? packed : still;
#else
    const hn::RebindToSigned<Wide> whole;
    const auto places = hn::Load(whole, kMovingPlaces[bits_].data());
#if HWY_TARGET == HWY_WASM
    // Highway 1.0 would look the bytes up one at a time.
    const Floats moved{wasm_i8x16_swizzle(packed.raw, places.raw)};
#else
    const auto lanes = hn::And(places, hn::Set(whole, kLanes - 1));
    const Floats moved = hn::TableLookupLanes(packed, hn::IndicesFromVec(Wide(), lanes));
#endif
    return hn::IfThenElse(hn::RebindMask(Wide(), hn::Lt(places, hn::Zero(whole))), still, moved);
#endif
  }
  HWY_INLINE Vectors Expand(const Vectors& packed, const Vectors& still) const {
    return {Expand(packed.x, still.x), Expand(packed.y, still.y), Expand(packed.z, still.z)};
  }
  HWY_INLINE Rotations Expand(const Rotations& packed, const Rotations& still) const {
    return {Expand(packed.x, still.x), Expand(packed.y, still.y), Expand(packed.z, still.z),
            Expand(packed.w, still.w)};
  }

 private:
  static constexpr unsigned kAll = (1U << kLanes) - 1;

  unsigned bits_;
  ptrdiff_t first_;
};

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

// One component of a group that has an array of `Key` for each, from its moving bone `first` on.
template <typename Key>
HWY_INLINE Floats MixKeys(const Layer& layer, const KeyGroup& group, ptrdiff_t first,
                          ptrdiff_t component) {
  const auto read = [&](const std::byte* frame) POSEWIRE_BODY {
    const Key* keys = reinterpret_cast<const Key*>(frame + group.keys) + first;
    const auto loaded = hn::LoadU(hn::Rebind<Key, Wide>(), keys + component * group.count);
    if constexpr (std::is_same_v<Key, float>) {
      return loaded;
    } else {
      return hn::ConvertTo(Wide(), hn::PromoteTo(hn::RebindToSigned<Wide>(), loaded));
    }
  };
  return Mix(read(layer.first), read(layer.second), Splat(layer.share));
}

HWY_INLINE Floats LengthOf(const Rotations& q) { return hn::Sqrt(DotProduct(q, q)); }

// Few clips have float keys, so these two are kept out of the kernels' loops.
HWY_NOINLINE inline Rotations ReadWideRotations(const Layer& layer, const KeyGroup& group,
                                                ptrdiff_t lane) {
  const MovingLanes moving(group, lane);
  const auto key = [&](int i)
                       POSEWIRE_BODY { return MixKeys<float>(layer, group, moving.first(), i); };
  return moving.Expand(Rotations{key(0), key(1), key(2), key(3)},
                       ReadRotations(layer.constants + group.constants, lane));
}
HWY_NOINLINE inline Vectors ReadWideVectors(const Layer& layer, const KeyGroup& group,
                                            ptrdiff_t lane) {
  const MovingLanes moving(group, lane);
  const auto key = [&](int i)
                       POSEWIRE_BODY { return MixKeys<float>(layer, group, moving.first(), i); };
  return moving.Expand(Vectors{key(0), key(1), key(2)},
                       ReadVectors(layer.constants + group.constants, lane));
}

HWY_INLINE Rotations ReadNarrowRotations(const Layer& layer, const KeyGroup& group,
                                         ptrdiff_t lane) {
  const MovingLanes moving(group, lane);
  const auto* const even = reinterpret_cast<const int16_t*>(layer.even + group.keys);
  const auto* const odd = reinterpret_cast<const int16_t*>(layer.odd + group.keys);
  const ptrdiff_t xy = 2 * moving.first();
  const ptrdiff_t zw = xy + NarrowRotationIndex(0, group.count, 0, 2);
  Rotations q{};
  MixKeyPairs(layer, even + xy, odd + xy, q.x, q.y);
  MixKeyPairs(layer, even + zw, odd + zw, q.z, q.w);
  if (moving.all()) return q;
  return moving.Expand(q, ReadRotations(layer.constants + group.constants, lane));
}

// Calls `use(i, rotations, length)` for `kVectors` vectors of a block, from `lane` on. Rotations
// are not normalised: what uses them can fold the length into a weight, and spare a division.
template <int kVectors, class Use>
HWY_INLINE void ReadRotationKeys(const Layer& layer, size_t block, ptrdiff_t lane, const Use& use) {
  const KeyGroup& group = layer.blocks[block][0];
  HWY_UNROLL(2)
  for (ptrdiff_t i = 0; i < kVectors; ++i, lane += kLanes) {
    Rotations q{};
    Floats length = Splat(layer.rotation_length);
    if (group.format == KeyFormat::kConstant) {
      q = ReadRotations(layer.constants + group.constants, lane);
    } else {
      q = HWY_LIKELY(group.format == KeyFormat::kNarrow) ? ReadNarrowRotations(layer, group, lane)
                                                         : ReadWideRotations(layer, group, lane);
      length = LengthOf(q);
    }
    use(i, q, length);
  }
}

// `part` is kPosition, kScale or kOwnScale.
HWY_INLINE Vectors ReadVectorKeys(const Layer& layer, size_t block, ptrdiff_t lane, int part) {
  const KeyGroup& group = layer.blocks[block][part / 3];
  const Vectors still = ReadVectors(layer.constants + group.constants, lane);
  if (group.format == KeyFormat::kConstant) return still;
  if (HWY_UNLIKELY(group.format == KeyFormat::kWide)) return ReadWideVectors(layer, group, lane);
  const MovingLanes moving(group, lane);
  const auto* const grids =
      reinterpret_cast<const float*>(layer.constants + group.grids) + moving.first();
  const auto grid = [&](ptrdiff_t i)
                        POSEWIRE_BODY { return hn::LoadU(Wide(), grids + i * group.count); };
  const auto key = [&](ptrdiff_t i) POSEWIRE_BODY {
    return grid(2 * i) + MixKeys<int16_t>(layer, group, moving.first(), i) * grid(2 * i + 1);
  };
  return moving.Expand(Vectors{key(0), key(1), key(2)}, still);
}

}  // namespace posewire::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
