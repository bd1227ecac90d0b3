// Kernels on one character's local pose, with a bone in each lane. Included once per instruction
// set.
#if defined(POSEWIRE_CORE_POSE_LOCAL_KERNELS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEWIRE_CORE_POSE_LOCAL_KERNELS_INL_H_
#undef POSEWIRE_CORE_POSE_LOCAL_KERNELS_INL_H_
#else
#define POSEWIRE_CORE_POSE_LOCAL_KERNELS_INL_H_
#endif

#include <hwy/highway.h>

#include "core/runtime/pose/keys-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posewire::HWY_NAMESPACE {

// Layers skip whole blocks, never vectors, or the width would decide the rounding.
HWY_INLINE bool Skips(const Layer& layer, size_t block) {
  return layer.join == Layer::Join::kMask && layer.mask->covers_block[block] == 0;
}

// Normalised linear interpolation along the shorter arc, but for its length. Each side is weighed
// by the other's length, and both weights by whatever keeps the result in range.
HWY_INLINE Rotations BlendLoosely(const Rotations& from, const Rotations& to, Floats to_length,
                                  Floats kept, Floats weight) {
  const Floats a = kept * to_length;
  const Floats b = OnSide(weight, DotProduct(from, to)) * LengthOf(from);
  return {from.x * a + to.x * b, from.y * a + to.y * b, from.z * a + to.z * b,
          from.w * a + to.w * b};
}

// Likewise, `base` turned by a share of `difference`.
HWY_INLINE Rotations AddLoosely(const Rotations& base, const Rotations& difference, Floats length,
                                Floats kept, Floats weight) {
  const Floats b = OnSide(weight, difference.w);
  return Product(base, Rotations{difference.x * b, difference.y * b, difference.z * b,
                                 difference.w * b + kept * length});
}

// The rotations stay in registers from the first layer to the last, and are normalised once.
template <int kVectors>
HWY_INLINE void MixRotations(const Layer* layer, const Layer* end, size_t block, ptrdiff_t lane,
                             PoseBlock& out) {
  Rotations mixed[kVectors] = {};
  ReadRotationKeys<kVectors>(
      *layer, block, lane, [&](int i, const Rotations& q, Floats) POSEWIRE_BODY { mixed[i] = q; });
  while (++layer != end) {
    const auto read = [&](const auto& use)
                          POSEWIRE_BODY { ReadRotationKeys<kVectors>(*layer, block, lane, use); };
    if (layer->join == Layer::Join::kBlend) {
      read([&](int i, const Rotations& q, Floats length) POSEWIRE_BODY {
        mixed[i] =
            BlendLoosely(mixed[i], q, length, Splat(layer->turn_kept), Splat(layer->turn_weight));
      });
    } else if (layer->join == Layer::Join::kAdd) {
      if (block >= static_cast<size_t>(layer->turned_blocks)) continue;
      read([&](int i, const Rotations& q, Floats length) POSEWIRE_BODY {
        mixed[i] =
            AddLoosely(mixed[i], q, length, Splat(layer->turn_kept), Splat(layer->turn_weight));
      });
    } else if (!Skips(*layer, block)) {
      const BlockFloats& mask = layer->mask->weights[block];
      read([&](ptrdiff_t i, const Rotations& q, Floats length) POSEWIRE_BODY {
        const Floats weight = Read(mask, lane + i * kLanes) * Splat(layer->turn_weight);
        mixed[i] = BlendLoosely(mixed[i], q, length, Splat(layer->per_length) - weight, weight);
      });
    }
  }
  HWY_UNROLL(2)
  for (ptrdiff_t i = 0; i < kVectors; ++i)
    Write(Unit(mixed[i]), &out[kRotation], lane + i * kLanes);
}

// The positions, scales or own scales of the first `slots`.
HWY_INLINE void MixVectors(std::span<const Layer> layers, int part, size_t slots, PoseBlock* out) {
  for (size_t slot = 0; slot < slots; slot += kLanes) {
    const size_t block = slot / kBlockBones;
    const auto lane = static_cast<ptrdiff_t>(slot % kBlockBones);
    Vectors mixed = ReadVectorKeys(layers.front(), block, lane, part);
    for (const Layer& layer : layers.subspan(1)) {
      if (Skips(layer, block)) continue;
      const Vectors v = ReadVectorKeys(layer, block, lane, part);
      Floats t = Splat(layer.weight);
      if (layer.join != Layer::Join::kAdd) {
        if (layer.join == Layer::Join::kMask) t = Read(layer.mask->weights[block], lane) * t;
        mixed = {Mix(mixed.x, v.x, t), Mix(mixed.y, v.y, t), Mix(mixed.z, v.z, t)};
      } else if (part == kPosition) {
        mixed = Plus(mixed, Times(v, t));
      } else {
        mixed = {mixed.x * Mix(Splat(1), v.x, t), mixed.y * Mix(Splat(1), v.y, t),
                 mixed.z * Mix(Splat(1), v.z, t)};
      }
    }
    Write(mixed, &out[block][part], lane);
  }
}

inline void MixLayers(std::span<const Layer> layers, const PoseExtent& extent, PoseBlock* out) {
  // Two vectors at a time hide each other's square roots.
  constexpr int kTogether = kLanes < kBlockBones ? 2 : 1;
  constexpr size_t kStep = size_t{kTogether} * kLanes;
  const Layer* const first = layers.data();
  const Layer* const end = first + layers.size();
  const size_t slots = extent.slots;
  // With narrow vectors a spare one costs little, and code for a last lone one is a large download.
  constexpr size_t kLeastInStep = kLanes == 8 ? kLanes + 1 : 1;
  size_t slot = 0;
  for (; slot + kLeastInStep <= slots; slot += kStep) {
    const size_t block = slot / kBlockBones;
    MixRotations<kTogether>(first, end, block, kStep == kBlockBones ? 0 : slot % kBlockBones,
                            out[block]);
  }
  if (kLeastInStep > 1 && slot < slots) {
    const size_t block = slot / kBlockBones;
    MixRotations<1>(first, end, block, kStep == kBlockBones ? 0 : slot % kBlockBones, out[block]);
  }
  MixVectors(layers, kPosition, extent.moved_slots, out);
  for (int part = kScale; part < extent.components; part += 3) MixVectors(layers, part, slots, out);
}

inline void Offset(const PoseBlock* a, const PoseBlock* offset, float weight,
                   const PoseExtent& extent, PoseBlock* out) {
  const Floats weights = Splat(weight);
  for (size_t slot = 0; slot < static_cast<size_t>(extent.slots); slot += kLanes) {
    const size_t block = slot / kBlockBones;
    const auto lane = static_cast<ptrdiff_t>(slot % kBlockBones);
    const auto share_of = [&](int part) POSEWIRE_BODY {
      return Times(ReadVectors(&offset[block][part], lane), weights);
    };
    const Vectors r = share_of(kRotation);
    const Rotations turn{r.x + r.x, r.y + r.y, r.z + r.z, Splat(1) - SquaredLength(r)};
    Write(Unit(Product(turn, ReadRotations(&a[block][kRotation], lane))), &out[block][kRotation],
          lane);
    for (int part = kPosition; part < extent.components; part += 3) {
      Write(Plus(ReadVectors(&a[block][part], lane), share_of(part)), &out[block][part], lane);
    }
  }
}

}  // namespace posewire::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
