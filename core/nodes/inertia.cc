#include "core/nodes/inertia.h"

#include <algorithm>
#include <utility>

#include "core/base/messages.h"

namespace posewire {
namespace {

// Velocities are measured over this much clip playback, so they do not depend on the tick rate.
constexpr Time kVelocityInterval = kSecond / 120;

}  // namespace

Inertia::Inertia(NodeBuilder& builder) {
  constexpr FieldSpec kTime{.most = kLongestTime, .restarts = true};
  elapsed_ = builder.AddField<Time>("inertia_elapsed", kTime);
  duration_ = builder.AddField<Time>("inertia_duration", kTime);
  starting_duration_ = builder.AddField<Time>("inertia_starting", kTime);
  offset_ = builder.AddCapture("inertia_offset");
  velocity_ = builder.AddCapture("inertia_velocity");
}

void Inertia::Start(UpdateContext& context, Time duration) const {
  CaptureHandle last = context.CapturePose(Moment::kLastTick);
  CaptureHandle before = context.CapturePose(Moment::kLastTick, -kVelocityInterval);
  Character& character = context.character();
  Cancel(character);
  character.captures[offset_.index] = std::move(last);
  character.captures[velocity_.index] = std::move(before);
  character.Set(starting_duration_, duration);
}

void Inertia::Cancel(Character& character) const {
  character.Set(elapsed_, 0);
  character.Set(duration_, 0);
  character.Set(starting_duration_, 0);
  character.captures[offset_.index] = nullptr;
  character.captures[velocity_.index] = nullptr;
}

void Inertia::Settle(UpdateContext& context) const {
  Character& character = context.character();
  CaptureHandle& offset = character.captures[offset_.index];
  CaptureHandle& velocity = character.captures[velocity_.index];
  if (offset == nullptr || velocity == nullptr) {
    Cancel(character);
    return;
  }

  if (const Time duration = character.Get(starting_duration_); duration > 0) {
    const CaptureHandle target = context.CapturePose(Moment::kStepStart);
    const CaptureHandle after = context.CapturePose(Moment::kStepStart, kVelocityInterval);
    const std::shared_ptr<Capture> new_offset = context.NewCapture();
    const std::shared_ptr<Capture> new_velocity = context.NewCapture();
    MeasureInertia(character.graph->poses,
                   {*velocity, *offset, *target, *after, ToSeconds(kVelocityInterval)}, *new_offset,
                   *new_velocity);
    offset = new_offset;
    velocity = new_velocity;
    character.Set(duration_, duration);
    character.Set(starting_duration_, 0);
  }
  const Time elapsed = character.Get(elapsed_) + context.dt();
  if (elapsed >= character.Get(duration_)) {
    Cancel(character);
    return;
  }
  character.Set(elapsed_, elapsed);
}

PoseId Inertia::Emit(Emitter& emitter, PoseId target) const {
  const Time duration = emitter.character().Get(duration_);
  if (duration == 0) return target;
  const Time elapsed = emitter.character().Get(elapsed_) + emitter.nudge();
  const double s = ClampWeight(Ratio(elapsed, duration));
  const PoseId moved = emitter.Offset(target, offset_, Hermite(1, 0, 0, 0, s));
  return emitter.Offset(moved, velocity_, Hermite(0, ToSeconds(duration), 0, 0, s));
}

void Inertia::Describe(const Character& character, Description& description) const {
  if (character.Get(duration_) == 0) return;
  description.Add("inertia", NumberText(ToSeconds(character.Get(elapsed_))) + " of " +
                                 NumberText(ToSeconds(character.Get(duration_))) + " s");
}

}  // namespace posewire
