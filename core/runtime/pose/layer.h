// One pose in a stack that the kernels mix in a single pass.
#pragma once

#include <bit>

#include "core/runtime/pose/pose_assets.h"

namespace posewire {

// The deepest stack. Each blend may shorten an unnormalised rotation by 30%, which must not add up
// to an underflow.
inline constexpr int kMaxLayers = 16;

// A pose's keys, and how it joins those below it. A pose in memory reads as a clip of constants.
struct Layer {
  enum class Join : uint8_t { kBlend, kMask, kAdd };

  // The sum of two frames' integer weights. Rounding them moves a rotation less than its keys'
  // does.
  static constexpr uint32_t kWhole = 32767;

  [[gnu::always_inline]] void ReadFrom(const PoseAssets& assets, const PackedClip& clip,
                                       Time time) {
    const auto [frame, exact_share] = clip.timeline.Locate(time);
    blocks = clip.blocks.data();
    constants = assets.clip_constants.data();
    rotation_length = kRotationLength;
    per_length = 1 / kRotationLength;
    turned_blocks = clip.turned_blocks;
    first = clip.Frame(frame);
    second = first + clip.frame_bytes;
    share = static_cast<float>(exact_share);
    // These choose in arithmetic, since a crowd would mispredict a branch half the time. Flipping
    // all 15 bits of a weight takes it from kWhole.
    const uint32_t swapped = 0 - frame % 2;
    even = first + (clip.frame_bytes & swapped);
    odd = second - (clip.frame_bytes & swapped);
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative, and lround is a call.
    const auto weight_of_second = static_cast<uint32_t>(static_cast<int>(share * kWhole + 0.5F));
    const uint32_t weight_of_odd = weight_of_second ^ (kWhole & swapped);
    weights_even_low = (weight_of_odd ^ kWhole) | weight_of_odd << 16;
    weights_odd_low = std::rotl(weights_even_low, 16);
  }

  void ReadFrom(const PoseAssets& assets, const PoseBlock* pose) {
    blocks = assets.pose_as_keys.data();
    constants = pose->data();
    rotation_length = 1;
    per_length = 1;
    turned_blocks = static_cast<int>(assets.rest.size());
  }

  // After ReadFrom().
  void SetJoin(Join how, float share_of_it) {
    join = how;
    weight = share_of_it;
    turn_weight = weight * per_length;
    turn_kept = per_length - turn_weight;
  }

  const PackedBlock* blocks;
  const BlockFloats* constants;
  float rotation_length;
  float per_length;

  // For a clip: two neighbouring frames and the share of the second; then the same two as
  // NarrowRotationIndex() pairs them, with both their weights in the halves of a number.
  const std::byte* first;
  const std::byte* second;
  const std::byte* even;
  const std::byte* odd;
  float share;
  uint32_t weights_even_low;
  uint32_t weights_odd_low;

  // The lowest layer needs none of the rest.
  Join join;
  float weight;
  // For rotations: the weight and what it leaves, both per unit of their length.
  float turn_weight;
  float turn_kept;
  const BoneMask* mask;
  int turned_blocks;  // A difference turns only these.
};

}  // namespace posewire
