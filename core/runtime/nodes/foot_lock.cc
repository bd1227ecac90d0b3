#include "core/runtime/nodes/foot_lock.h"

#include <algorithm>

#include "core/runtime/base/ranges.h"

namespace posewire {
namespace {

// Seconds in which a released foot catches up. A running foot is in the air for longer.
constexpr double kReleaseTime = 0.2;

Vec3 Limited(const Vec3& move, double most) {
  return Length(move) > most ? move * (most / Length(move)) : move;
}

Vec3 Bounded(const Vec3& point) {
  const auto bounded = [](double x) { return Clamped(x, -kLargestCoordinate, kLargestCoordinate); };
  return {bounded(point.x), bounded(point.y), bounded(point.z)};
}

}  // namespace

void FootLock::Update(UpdateContext& context) const {
  Character& character = context.character();
  const double last = character.Get(hold.to);
  if (last < 0 || character.this_step.teleported || !context.WasRelevant(context.node())) {
    character.Set(hold.from, 0);
  } else if (context.Number(when) != 0) {
    if (last < 1)
      character.Set(anchor, Bounded(AnimatedContact(context) + character.Get(release) * last));
    character.Set(hold.from, 1);
  } else {
    if (last == 1) {
      const double most = most_slip * character.Get(character.graph->scale);
      character.Set(release,
                    Bounded(Limited(character.Get(anchor) - AnimatedContact(context), most)));
    }
    // Even a step of no length releases it.
    character.Set(hold.from,
                  ClampWeight(last - std::max(ToSeconds(context.dt()) / kReleaseTime, 1e-9)));
  }
}

void FootLock::AppendArguments(const Emitter& emitter, SkeletalControl::Numbers& numbers) const {
  const Character& character = emitter.character();
  const Transform placement = emitter.placement();
  const auto in_pose = [&](const Vec3& move) {
    return Rotate(Inverse(placement.rotation), move) / character.Get(character.graph->scale);
  };
  const double held = character.Get(hold.from);
  if (held == 1) {
    const Vec3 point = in_pose(character.Get(anchor) - placement.position);
    numbers.Append({1, point.x, point.z, 0, 0});
  } else {
    const Vec3 left = held > 0 ? in_pose(character.Get(release) * held) : Vec3{};
    numbers.Append({0, 0, 0, left.x, left.z});
  }
}

Vec3 FootLock::Offset(const ControlArguments& arguments, size_t first,
                      const PoseEditor& pose) const {
  const Vec3 animated = TransformPoint(pose.Matrix(ankle), contact);
  const Vec3 to_anchor{arguments[first + 1] - animated.x, 0, arguments[first + 2] - animated.z};
  const Vec3 left{arguments[first + 3], 0, arguments[first + 4]};
  return Limited(arguments[first] == 1 ? to_anchor : left, most_slip);
}

// In the world, at the last tick.
Vec3 FootLock::AnimatedContact(UpdateContext& context) const {
  const Character& character = context.character();
  const PoseAssets& assets = context.graph().poses;
  const CaptureHandle input = context.CaptureChild(0, Moment::kLastTick);
  const PoseView pose(assets.layout, assets.rest.data(), assets.everything(), input->pose.data());
  const Vec3 point =
      TransformPoint(pose.Matrix(ankle), contact) * character.Get(character.graph->scale);
  const Transform placement =
      character.this_step.moved_from.value_or(Transform{character.position, character.rotation});
  return placement.position + Rotate(placement.rotation, point);
}

}  // namespace posewire
