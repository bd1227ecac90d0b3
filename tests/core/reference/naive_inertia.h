// An inertial transition, by dead blending.
#pragma once

#include <vector>

#include "core/runtime/math/time.h"
#include "tests/core/reference/naive_pose.h"

namespace posewire::naive {

// The playback over which the old velocity is measured.
inline constexpr Time kVelocitySpan = kSecond / 120;

// The largest position and scale that a bone has.
struct Extent {
  double position = 0;
  double scale = 0;

  void Include(const Transform& local);
};

class Inertia {
 public:
  // `earlier` is the pose kVelocitySpan before `old`.
  Inertia(const Pose& old, const Pose& earlier, const std::vector<Extent>& extents, Time duration);

  void Advance(Time dt) { elapsed_ += dt; }

  // The pose `rewind` before now, given the target's at that time.
  Pose Apply(const Pose& target, Time rewind) const;

 private:
  // Per second.
  struct Velocity {
    Vec3 position;
    Vec3 rotation;
    Vec3 scale;
    Vec3 own_scale;
  };

  Pose old_;
  std::vector<Velocity> velocities_;
  Time duration_;
  double coast_;  // In seconds.
  Time elapsed_ = 0;
};

}  // namespace posewire::naive
