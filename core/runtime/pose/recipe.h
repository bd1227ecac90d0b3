// A recipe: the few operations that make one character's pose at one tick.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <span>

#include "core/runtime/clip/packed_clip.h"

namespace posewire {

// The result of an operation, named by its index in the recipe.
using PoseId = uint16_t;
inline constexpr PoseId kNoPose = 0xFFFF;

enum class OpKind : uint8_t {
  kArguments,        // Two numbers for the control that follows; gives no pose.
  kRest,             // The rest pose.
  kSample,           // Clip `subject` at a time.
  kCapture,          // The recipe's capture `subject`.
  kOffset,           // `a` moved by the difference in capture `subject`, times `weight`.
  kControl,          // `a` changed by control `subject`.
  kBlend,            // `a` and `b` mixed by `weight`.
  kMask,             // `b` over `a` through mask `subject`, times `weight`.
  kAdd,              // The difference `b` added to `a`, times `weight`.
  kAddInModelSpace,  // The same, with rotations in model space on the bones of mask `subject`.
  // These give no pose. They tell of the character, and come first, in this order.
  kScale,      // It is `weight` times as large.
  kHitboxOff,  // Hitbox `subject` is off. Their subjects rise.
};

// What an operation's `subject` indexes.
enum class OpSubject : uint8_t { kNothing, kClip, kMask, kControl, kCapture, kHitbox };

// All that code outside the evaluators needs to know of a kind of operation.
struct OpForm {
  OpKind kind;
  uint8_t inputs;   // How many of `a` and `b` it reads.
  uint8_t numbers;  // 1 if it has a weight or a rate.
  OpSubject subject;
  uint8_t stored;    // Its `OperationKind` in stored state, which never changes; 0 if it has none.
  const char* text;  // For people, with its $a, $b, $subject, $weight and so on.
};

// By kind.
inline constexpr std::array<OpForm, 12> kOpForms = {{
    {OpKind::kArguments, 0, 0, OpSubject::kNothing, 0, "arguments $arguments"},
    {OpKind::kRest, 0, 0, OpSubject::kNothing, 1, "rest pose"},
    {OpKind::kSample, 0, 1, OpSubject::kClip, 2, "sample $subject at $time s"},
    {OpKind::kCapture, 0, 0, OpSubject::kCapture, 3, "captured pose"},
    {OpKind::kOffset, 1, 1, OpSubject::kCapture, 8, "offset $a by $weight"},
    {OpKind::kControl, 1, 0, OpSubject::kControl, 9, "control $subject on $a"},
    {OpKind::kBlend, 2, 1, OpSubject::kNothing, 4, "blend $a to $b by $weight"},
    {OpKind::kMask, 2, 1, OpSubject::kMask, 5, "mask $subject: $b over $a by $weight"},
    {OpKind::kAdd, 2, 1, OpSubject::kNothing, 6, "add $b to $a by $weight"},
    {OpKind::kAddInModelSpace, 2, 1, OpSubject::kMask, 7, "add $b to $a in model space by $weight"},
    {OpKind::kScale, 0, 1, OpSubject::kNothing, 10, "scale the character by $weight"},
    {OpKind::kHitboxOff, 0, 0, OpSubject::kHitbox, 11, "switch hitbox $subject off"},
}};
static_assert(std::ranges::all_of(kOpForms, [](const OpForm& form) {
  return &form == &kOpForms[static_cast<size_t>(form.kind)];
}));

// One operation in 12 bytes, since history is made of these.
class Op {
 public:
  // Trivial, so that recipes are copied as bytes.
  Op() = default;
  bool operator==(const Op&) const = default;

  // The lowest bits of a sample's rate, which are zero.
  static constexpr int kRateZeroBits = 12;

  // For every kind but samples and arguments.
  static Op Make(OpKind kind, int subject = 0, PoseId a = kNoPose, PoseId b = kNoPose,
                 float weight = 0) {
    return {kind, subject, a | (uint32_t{b} << 16), std::bit_cast<uint32_t>(weight)};
  }

  // `time` may lie outside the clip, which then wraps or holds. `rate` serves only to sample inside
  // a tick, so it keeps 12 significant bits.
  static Op Sample(int clip, Time time, bool loop, float rate) {
    return SampleWithin(clip, std::clamp(time, -kFarthestTime, kFarthestTime), loop, rate);
  }

  // The same for a time that lies inside the clip.
  static Op SampleWithin(int clip, Time time, bool loop, float rate) {
    const auto bits = static_cast<uint64_t>(time);
    const uint32_t rate_bits = (std::bit_cast<uint32_t>(rate) + kTimeHighBits / 2) & ~kTimeHighBits;
    Op op(OpKind::kSample, clip, static_cast<uint32_t>(bits),
          rate_bits | (static_cast<uint32_t>(bits >> 32) & kTimeHighBits));
    op.head_ |= loop ? kLoopBit : 0;
    return op;
  }

  static Op Arguments(float first, float second) {
    return {OpKind::kArguments, 0, std::bit_cast<uint32_t>(first), std::bit_cast<uint32_t>(second)};
  }

  OpKind kind() const { return static_cast<OpKind>(head_ & 0xFF); }
  int subject() const { return static_cast<int>(head_ >> 16); }

  const OpForm& form() const { return kOpForms[head_ & 0xFF]; }
  int inputs() const { return form().inputs; }
  PoseId a() const { return low_ & 0xFFFF; }
  PoseId b() const { return low_ >> 16; }
  float weight() const { return std::bit_cast<float>(high_); }

  Time time() const {
    return static_cast<Time>((uint64_t{high_} << 52) | (uint64_t{low_} << 20)) >> 20;
  }
  bool loop() const { return (head_ & kLoopBit) != 0; }
  float rate() const { return std::bit_cast<float>(high_ & ~kTimeHighBits); }

  float argument(int index) const { return std::bit_cast<float>(index == 0 ? low_ : high_); }

 private:
  static constexpr uint32_t kLoopBit = 0x100;
  static constexpr uint32_t kTimeHighBits = (1U << kRateZeroBits) - 1;
  static constexpr Time kFarthestTime = (Time{1} << 43) - 1;  // Over three hours.

  Op(OpKind kind, int subject, uint32_t low, uint32_t high)
      : head_(static_cast<uint32_t>(kind) | static_cast<uint32_t>(subject) << 16),
        low_(low),
        high_(high) {}

  uint32_t head_;  // The kind, whether a sample loops, and in the upper half the subject.
  uint32_t low_;
  uint32_t high_;
};

// The range of a character's scale.
inline constexpr double kSmallestScale = 0.001F;
inline constexpr double kLargestScale = 1000;

struct Capture;
using CaptureHandle = std::shared_ptr<const Capture>;

// A view of operations that each read only earlier ones. The last gives the pose.
struct Recipe {
  float scale() const { return ops.front().kind() == OpKind::kScale ? ops.front().weight() : 1; }
  std::span<const Op> hitboxes_off() const {
    const auto first = ops.begin() + (ops.front().kind() == OpKind::kScale ? 1 : 0);
    return {first, std::find_if(first, ops.end(),
                                [](const Op& op) { return op.kind() != OpKind::kHitboxOff; })};
  }

  std::span<const Op> ops;
  const CaptureHandle* captures = nullptr;
  int lod = 0;
};

// Where a sample falls in its clip, `shift` later than the recipe's own tick.
inline Time SampleTime(const Op& op, const PackedClip& clip, Time shift = 0) {
  if (shift == 0 && static_cast<uint64_t>(op.time()) < static_cast<uint64_t>(clip.length))
      [[likely]]
    return op.time();
  const Time time = op.time() + Scaled(shift, op.rate());
  return op.loop() ? clip.InLoop(time) : std::clamp<Time>(time, 0, clip.length);
}

}  // namespace posewire
