// Moving floats between one array per character and one lane per character. Included once per
// instruction set.
#if defined(POSEWIRE_CORE_POSE_TRANSPOSE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEWIRE_CORE_POSE_TRANSPOSE_INL_H_
#undef POSEWIRE_CORE_POSE_TRANSPOSE_INL_H_
#else
#define POSEWIRE_CORE_POSE_TRANSPOSE_INL_H_
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstring>

#include "core/runtime/pose/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posewire::HWY_NAMESPACE {

// Four vectors. A quaternion's type serves, whatever they hold.
template <class D>
using Four = Quats<D>;

#if HWY_TARGET == HWY_SCALAR

template <class D>
HWY_INLINE Four<D> LoadAcross(D d, const float* const* sources, size_t offset) {
  const float* from = sources[0] + offset;
  return {hn::Set(d, from[0]), hn::Set(d, from[1]), hn::Set(d, from[2]), hn::Set(d, from[3])};
}

template <class D>
HWY_INLINE void StoreAcross(const Four<D>& v, std::byte* const* targets, size_t offset) {
  const float floats[] = {hn::GetLane(v.x), hn::GetLane(v.y), hn::GetLane(v.z), hn::GetLane(v.w)};
  std::memcpy(targets[0] + offset, floats, sizeof(floats));
}

#else

// Transposes 4 x 4 floats within each 128 bits.
template <class D>
HWY_INLINE Four<D> Transposed(const Four<D>& v) {
  const D d;
  const hn::Repartition<uint64_t, D> pairs;
  const auto low_xy = hn::BitCast(pairs, hn::InterleaveLower(d, v.x, v.y));
  const auto low_zw = hn::BitCast(pairs, hn::InterleaveLower(d, v.z, v.w));
  const auto high_xy = hn::BitCast(pairs, hn::InterleaveUpper(d, v.x, v.y));
  const auto high_zw = hn::BitCast(pairs, hn::InterleaveUpper(d, v.z, v.w));
  return {hn::BitCast(d, hn::InterleaveLower(pairs, low_xy, low_zw)),
          hn::BitCast(d, hn::InterleaveUpper(pairs, low_xy, low_zw)),
          hn::BitCast(d, hn::InterleaveLower(pairs, high_xy, high_zw)),
          hn::BitCast(d, hn::InterleaveUpper(pairs, high_xy, high_zw))};
}

// Fills each 128 bits of a vector from every fourth source.
template <class D>
HWY_INLINE hn::Vec<D> LoadQuarters(D d, const float* const* sources, size_t offset) {
  constexpr size_t kCount = hn::MaxLanes(D());
  if constexpr (kCount == 4) {
    return hn::LoadU(d, sources[0] + offset);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, LoadQuarters(half, sources + kCount / 2, offset),
                       LoadQuarters(half, sources, offset));
  }
}

template <class D>
HWY_INLINE void StoreQuarters(hn::Vec<D> v, D d, std::byte* const* targets, size_t offset) {
  constexpr size_t kCount = hn::MaxLanes(D());
  if constexpr (kCount == 4) {
    const hn::Repartition<uint8_t, D> bytes;
    hn::StoreU(hn::BitCast(bytes, v), bytes, reinterpret_cast<uint8_t*>(targets[0] + offset));
    (void)d;
  } else {
    const hn::Half<D> half;
    StoreQuarters(hn::LowerHalf(half, v), half, targets, offset);
    StoreQuarters(hn::UpperHalf(half, v), half, targets + kCount / 2, offset);
  }
}

// Reads four floats at `offset` in each source: lane i of the result comes from source i.
template <class D>
HWY_INLINE Four<D> LoadAcross(D d, const float* const* sources, size_t offset) {
  return Transposed(Four<D>{LoadQuarters(d, sources, offset), LoadQuarters(d, sources + 1, offset),
                            LoadQuarters(d, sources + 2, offset),
                            LoadQuarters(d, sources + 3, offset)});
}

// Writes lane i of the four vectors to target i, `offset` bytes in.
template <class D>
HWY_INLINE void StoreAcross(const Four<D>& v, std::byte* const* targets, size_t offset) {
  const Four<D> rows = Transposed(v);
  StoreQuarters(rows.x, D(), targets, offset);
  StoreQuarters(rows.y, D(), targets + 1, offset);
  StoreQuarters(rows.z, D(), targets + 2, offset);
  StoreQuarters(rows.w, D(), targets + 3, offset);
}

#endif

}  // namespace posewire::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
