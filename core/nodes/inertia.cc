#include "core/nodes/inertia.h"

#include <algorithm>
#include <utility>

#include "core/base/messages.h"

namespace posewire {
namespace {

// Velocities are measured over this much clip playback, so they do not depend on the tick rate.
constexpr Time kVelocityInterval = kSecond / 120;
// Coasting for a time t goes as far as this share of t would at full speed: the peak of c (1 -
// c)^2.
constexpr double kPeakOfCoast = 4.0 / 27;

}  // namespace

Inertia::Inertia(NodeBuilder& builder) {
  constexpr FieldSpec kTime{.most = kLongestTime, .restarts = true};
  elapsed_ = builder.AddField<Time>("inertia_elapsed", kTime);
  duration_ = builder.AddField<Time>("inertia_duration", kTime);
  coast_ = builder.AddField<Time>("inertia_coast", kTime);
  source_ = builder.AddCapture("inertia_source");
  velocity_ = builder.AddCapture("inertia_velocity");
  offset_ = builder.AddCapture("inertia_offset");
}

void Inertia::Start(UpdateContext& context, Time duration) const {
  CaptureHandle last = context.CapturePose(Moment::kLastTick);
  const CaptureHandle before = context.CapturePose(Moment::kLastTick, -kVelocityInterval);
  std::shared_ptr<Capture> velocity = context.NewCapture();
  const double coast = MeasureVelocity(context.graph().poses, *before, *last,
                                       ToSeconds(kVelocityInterval), *velocity) /
                       kPeakOfCoast;
  Character& character = context.character();
  Cancel(character);
  character.Set(duration_, duration);
  if (coast < ToSeconds(duration)) character.Set(coast_, std::max<Time>(FromSeconds(coast), 1));
  character.captures[source_.index] = std::move(last);
  character.captures[velocity_.index] = std::move(velocity);
}

void Inertia::Cancel(Character& character) const {
  for (const Field<Time> field : {elapsed_, duration_, coast_}) character.Set(field, 0);
  for (const CaptureSlot slot : {source_, velocity_, offset_}) {
    character.captures[slot.index] = nullptr;
  }
}

void Inertia::Advance(Character& character, Time dt) const {
  const Time elapsed = character.Get(elapsed_) + dt;
  if (elapsed < character.Get(duration_)) {
    character.Set(elapsed_, elapsed);
  } else {
    Cancel(character);
  }
}

PoseId Inertia::Emit(Emitter& emitter, PoseId target) const {
  const Character& character = emitter.character();
  const Time duration = character.Get(duration_);
  if (duration == 0) return target;
  const Time elapsed = character.Get(elapsed_) + emitter.nudge();
  const Time coast = character.Get(coast_) > 0 ? character.Get(coast_) : duration;
  const double left = Hermite(1, 0, 0, 0, ClampWeight(Ratio(elapsed, duration)));
  const PoseId faded = emitter.Offset(emitter.Overlay(target, source_, left), offset_, left);
  return emitter.Offset(faded, velocity_,
                        Hermite(0, ToSeconds(coast), 0, 0, ClampWeight(Ratio(elapsed, coast))));
}

void Inertia::Describe(const Character& character, Description& description) const {
  if (character.Get(duration_) == 0) return;
  description.Add("inertia", NumberText(ToSeconds(character.Get(elapsed_))) + " of " +
                                 NumberText(ToSeconds(character.Get(duration_))) + " s");
}

}  // namespace posewire
