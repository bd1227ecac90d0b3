#include "tests/core/reference/naive_inertia.h"

#include <algorithm>

#include "core/runtime/math/portable.h"

namespace posewire::naive {

void Extent::Include(const Transform& local) {
  position = std::max(position, Length(local.position));
  scale = std::max(scale, LargestMagnitude(local.scale));
}

Inertia::Inertia(const Pose& old, const Pose& earlier, const std::vector<Extent>& extents,
                 Time duration)
    : old_(earlier.empty() ? Pose{} : old), duration_(duration), coast_(ToSeconds(duration)) {
  const auto shorten = [&](const Vec3& velocity, double most) {
    constexpr double kPeak = 4.0 / 27;  // Of c * (1 - c)^2.
    if (Length(velocity) * coast_ * kPeak > most) coast_ = most / (Length(velocity) * kPeak);
  };
  const double span = ToSeconds(kVelocitySpan);
  for (size_t i = 0; i < old_.size(); ++i) {
    const Transform& from = earlier[i].local;
    const Transform& to = old[i].local;
    const Velocity velocity{(to.position - from.position) / span,
                            RotationVector(to.rotation * Inverse(from.rotation)) / span,
                            (to.scale - from.scale) / span,
                            (old[i].own_scale - earlier[i].own_scale) / span};
    // A control may have taken the bone beyond what any clip does.
    shorten(velocity.position, 0.05 * std::max(extents[i].position, LargestMagnitude(to.position)));
    shorten(velocity.rotation, 10 * kRadiansPerDegree);
    shorten(velocity.scale, 0.05 * std::max(extents[i].scale, LargestMagnitude(to.scale)));
    shorten(velocity.own_scale, 0.05 * std::max(1.0, LargestMagnitude(old[i].own_scale)));
    velocities_.push_back(velocity);
  }
}

Pose Inertia::Apply(const Pose& target, Time rewind) const {
  if (elapsed_ >= duration_) return target;
  const double t = ToSeconds(std::max<Time>(elapsed_ - rewind, 0));
  const double s = t / ToSeconds(duration_);
  const double c = std::min(t / coast_, 1.0);
  const double follow_through = coast_ * c * (1 - c) * (1 - c);
  Pose pose = Blend(old_, target, 3 * s * s - 2 * s * s * s);
  for (size_t i = 0; i < pose.size(); ++i) {
    if (!target.empty()) {
      pose[i].velocity = target[i].velocity;
      pose[i].heading = target[i].heading;
    }
    const Velocity& velocity = velocities_[i];
    Transform& local = pose[i].local;
    local = {local.position + velocity.position * follow_through,
             FromRotationVector(velocity.rotation * follow_through) * local.rotation,
             local.scale + velocity.scale * follow_through};
    pose[i].own_scale = pose[i].own_scale + velocity.own_scale * follow_through;
  }
  return pose;
}

}  // namespace posewire::naive
