#include "core/runtime/graph/inertia.h"

#include <algorithm>
#include <utility>

#include "core/runtime/base/text.h"
#include "core/runtime/graph/update_context.h"

namespace posewire {
namespace {

// Coasting for a time t goes as far as this share of t would at full speed: the peak of
// c (1 - c)^2.
constexpr double kPeakOfCoast = 4.0 / 27;

}  // namespace

void Inertia::Start(UpdateContext& context, Time blend_time) const {
  CaptureHandle last = context.CapturePose(Moment::kLastTick);
  const CaptureHandle before = context.CapturePose(Moment::kLastTick, -kVelocityInterval);
  auto [measured, seconds_to_bound] =
      context.capture_maker().FromChange(context.graph().poses, *before, *last);
  const double longest_coast = seconds_to_bound / kPeakOfCoast;
  Character& character = context.character();
  Cancel(character);
  character.Set(duration, blend_time);
  if (longest_coast < ToSeconds(blend_time)) {
    character.Set(coast, std::max<Time>(FromSeconds(longest_coast), 1));
  }
  character.captures[source.index] = std::move(last);
  character.captures[velocity.index] = std::move(measured);
}

void Inertia::Cancel(Character& character) const {
  for (const Field<Time> field : {elapsed, duration, coast}) character.Set(field, 0);
  for (const CaptureSlot slot : {source, velocity, offset.value_or(source)}) {
    character.captures[slot.index] = nullptr;
  }
}

void Inertia::Advance(Character& character, Time dt) const {
  character.Set(elapsed, character.Get(elapsed) + dt);
  if (character.Get(elapsed) >= character.Get(duration)) Cancel(character);
}

PoseId Inertia::Emit(Emitter& emitter, PoseId target) const {
  const Character& character = emitter.character();
  const Time whole = character.Get(duration);
  if (whole == 0) return target;
  const Time passed = character.Get(elapsed) + emitter.nudge();
  const Time coasting = character.Get(coast) > 0 ? character.Get(coast) : whole;
  const double left = Hermite(1, 0, 0, 0, ClampWeight(Ratio(passed, whole)));
  PoseId faded = emitter.Overlay(target, source, left);
  if (offset) faded = emitter.Offset(faded, *offset, left);
  return emitter.Offset(
      faded, velocity, Hermite(0, ToSeconds(coasting), 0, 0, ClampWeight(Ratio(passed, coasting))));
}

void Inertia::Describe(const Character& character, Description& description) const {
  if (character.Get(duration) == 0) return;
  description.Add("inertia", NumberText(ToSeconds(character.Get(elapsed))) + " of " +
                                 NumberText(ToSeconds(character.Get(duration))) + " s");
}

}  // namespace posewire
