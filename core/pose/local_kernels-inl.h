// Kernels on one character's local pose, with a bone in each lane. Included once per instruction
// set.
#if defined(POSEWIRE_CORE_POSE_LOCAL_KERNELS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEWIRE_CORE_POSE_LOCAL_KERNELS_INL_H_
#undef POSEWIRE_CORE_POSE_LOCAL_KERNELS_INL_H_
#else
#define POSEWIRE_CORE_POSE_LOCAL_KERNELS_INL_H_
#endif

#include <hwy/highway.h>

#include "core/pose/operands-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posewire::HWY_NAMESPACE {

// Calls `body(block, bones)` for the blocks of the first `slots`; `bones` are those left.
template <class Body>
HWY_INLINE void ForEachBlock(int slots, const Body& body) {
  for (size_t block = 0; slots > 0; ++block, slots -= kBlockBones) body(block, slots);
}

// Calls `body(block, bones, part)` for the positions and scales of an extent.
template <class Body>
HWY_INLINE void ForEachVectorBlock(const PoseExtent extent, const Body& body) {
  ForEachBlock(extent.moved_slots,
               [&](size_t block, int bones) POSEWIRE_BODY { body(block, bones, kPosition); });
  for (int part = kScale; part < extent.components; part += 3) {
    ForEachBlock(extent.slots,
                 [&](size_t block, int bones) POSEWIRE_BODY { body(block, bones, part); });
  }
}

HWY_INLINE void CopyComponents(const PoseBlock& from, int first, int count, PoseBlock& to) {
  if (&from == &to) return;
  for (int i = first; i < first + count; ++i) to[i] = from[i];
}

// Normalised linear interpolation along the shorter arc. `kept` is 1 - `weight`.
template <class To>
HWY_INLINE Rotations Nlerp(const Rotations& from, const To& to, Floats kept, Floats weight) {
  const Floats a = TimesLength(kept, to);
  const Floats b = OnSide(weight, DotProduct(from, to));
  return Unit(Rotations{from.x * a + to.x * b, from.y * a + to.y * b, from.z * a + to.z * b,
                        from.w * a + to.w * b});
}

inline void Sample(const Operand& operand, const PoseExtent& extent, PoseBlock* out) {
  const SampledOperand clip(operand);
  ForEachBlock(extent.slots, [&](size_t block, int bones) POSEWIRE_BODY {
    clip.ForRotations(block, bones, [&](int lane, const auto& q) POSEWIRE_BODY {
      Write(Normalised(q), &out[block][kRotation], lane);
    });
  });
  ForEachVectorBlock(extent, [&](size_t block, int bones, int part) POSEWIRE_BODY {
    clip.ForVectors(block, bones, part, [&](int lane, const Vectors& v) POSEWIRE_BODY {
      Write(v, &out[block][part], lane);
    });
  });
}

// The weights of a blend without a mask.
struct EvenWeights {
  static HWY_INLINE bool Covers(size_t /*block*/) { return true; }
  HWY_INLINE Floats At(size_t /*block*/, int /*lane*/) const { return weight; }

  Floats weight;
};

struct MaskedWeights {
  // Skipping goes by block, not by vector, or the width would decide which bones are renormalised.
  HWY_INLINE bool Covers(size_t block) const { return covers_block[block] != 0; }
  HWY_INLINE Floats At(size_t block, int lane) const { return Read(mask[block], lane) * weight; }

  Floats weight;
  const BlockFloats* mask;
  const uint8_t* covers_block;
};

template <class Source, class Weights>
HWY_INLINE void BlendFrom(const PoseBlock* a, const Source& b, const Weights& weights,
                          const PoseExtent extent, PoseBlock* out) {
  ForEachBlock(extent.slots, [&](size_t block, int bones) POSEWIRE_BODY {
    if (!weights.Covers(block)) {
      CopyComponents(a[block], kRotation, 4, out[block]);
      return;
    }
    b.ForRotations(block, bones, [&](int lane, const auto& to) POSEWIRE_BODY {
      const Floats weight = weights.At(block, lane);
      Write(Nlerp(ReadRotations(&a[block][kRotation], lane), to, Splat(1) - weight, weight),
            &out[block][kRotation], lane);
    });
  });
  ForEachVectorBlock(extent, [&](size_t block, int bones, int part) POSEWIRE_BODY {
    if (!weights.Covers(block)) {
      CopyComponents(a[block], part, 3, out[block]);
      return;
    }
    b.ForVectors(block, bones, part, [&](int lane, const Vectors& to) POSEWIRE_BODY {
      const Vectors from = ReadVectors(&a[block][part], lane);
      const Floats t = weights.At(block, lane);
      Write(Vectors{Mix(from.x, to.x, t), Mix(from.y, to.y, t), Mix(from.z, to.z, t)},
            &out[block][part], lane);
    });
  });
}

template <class Weights>
HWY_INLINE void BlendWith(const PoseBlock* a, const Operand& b, const Weights& weights,
                          const PoseExtent& extent, PoseBlock* out) {
  if (b.pose != nullptr) {
    BlendFrom(a, StoredOperand(b), weights, extent, out);
  } else {
    BlendFrom(a, SampledOperand(b), weights, extent, out);
  }
}

inline void BlendPoses(const PoseBlock* a, const Operand& b, float weight, const PoseExtent& extent,
                       PoseBlock* out) {
  BlendWith(a, b, EvenWeights{Splat(weight)}, extent, out);
}

inline void BlendMasked(const PoseBlock* a, const Operand& b, float weight, const BoneMask& mask,
                        const PoseExtent& extent, PoseBlock* out) {
  BlendWith(a, b, MaskedWeights{Splat(weight), mask.weights.data(), mask.covers_block.data()},
            extent, out);
}

// Only the first `turned_blocks` get the difference's rotations.
template <class Source>
HWY_INLINE void AddFrom(const PoseBlock* a, const Source& difference, Floats weight,
                        size_t turned_blocks, const PoseExtent extent, PoseBlock* out) {
  const Floats kept = Splat(1) - weight;
  ForEachBlock(extent.slots, [&](size_t block, int bones) POSEWIRE_BODY {
    if (block >= turned_blocks) {
      CopyComponents(a[block], kRotation, 4, out[block]);
      return;
    }
    difference.ForRotations(block, bones, [&](int lane, const auto& whole) POSEWIRE_BODY {
      const Floats b = OnSide(weight, whole.w);
      const Rotations part{whole.x * b, whole.y * b, whole.z * b,
                           whole.w * b + TimesLength(kept, whole)};
      Write(Unit(Product(ReadRotations(&a[block][kRotation], lane), part)), &out[block][kRotation],
            lane);
    });
  });
  ForEachVectorBlock(extent, [&](size_t block, int bones, int part) POSEWIRE_BODY {
    difference.ForVectors(block, bones, part, [&](int lane, const Vectors& by) POSEWIRE_BODY {
      const Vectors from = ReadVectors(&a[block][part], lane);
      const auto scaled = [&](Floats scale, Floats factor)
                              POSEWIRE_BODY { return scale * Mix(Splat(1), factor, weight); };
      Write(part == kPosition
                ? Plus(from, Times(by, weight))
                : Vectors{scaled(from.x, by.x), scaled(from.y, by.y), scaled(from.z, by.z)},
            &out[block][part], lane);
    });
  });
}

inline void AddPoses(const PoseBlock* a, const Operand& difference, float weight, bool turn,
                     const PoseExtent& extent, PoseBlock* out) {
  if (difference.pose != nullptr) {
    AddFrom(a, StoredOperand(difference), Splat(weight), turn ? extent.blocks() : 0, extent, out);
  } else {
    AddFrom(a, SampledOperand(difference), Splat(weight), turn ? difference.clip->turned_blocks : 0,
            extent, out);
  }
}

inline void Offset(const PoseBlock* a, const PoseBlock* offsets, float weight,
                   const PoseExtent& extent, PoseBlock* out) {
  const Floats weights = Splat(weight);
  const StoredOperand offset({offsets});
  ForEachBlock(extent.slots, [&](size_t block, int bones) POSEWIRE_BODY {
    offset.ForVectors(block, bones, kRotation, [&](int lane, const Vectors& whole) POSEWIRE_BODY {
      const Vectors r = Times(whole, weights);
      const Rotations turn{r.x + r.x, r.y + r.y, r.z + r.z, Splat(1) - SquaredLength(r)};
      Write(Unit(Product(turn, ReadRotations(&a[block][kRotation], lane))), &out[block][kRotation],
            lane);
    });
  });
  ForEachVectorBlock(extent, [&](size_t block, int bones, int part) POSEWIRE_BODY {
    offset.ForVectors(block, bones, part, [&](int lane, const Vectors& by) POSEWIRE_BODY {
      Write(Plus(ReadVectors(&a[block][part], lane), Times(by, weights)), &out[block][part], lane);
    });
  });
}

}  // namespace posewire::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
