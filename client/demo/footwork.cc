// Starting, stopping, turning and climbing. Each foot goes from one place on the ground to the
// next.
#include <algorithm>

#include "client/demo/motion.h"

namespace posewire::demo {
namespace {

constexpr double kPace = 1.4;

// Changes speed evenly from `from` to `to` in `duration`, and then keeps it.
double Accelerating(double time, double from, double to, double duration) {
  const double early = std::clamp(time, 0.0, duration);
  return from * early + (to - from) * early * early / (2 * duration) + to * (time - early);
}

// Takes a foot off the ground and puts it down again.
double Lift(double time, double off, double down, double height) {
  return Through(time, {{off, 0}, {(off + down) / 2, height}, {down, 0}});
}

}  // namespace

Stance StartWalking(double time) {
  const Stance ready = Idle(0);
  const Stance walk = Walk(time < kWalkLength ? time : time - kWalkLength);
  Stance s = Mixed(ready, walk, Through(time, {{0, 0}, {0.5, 1}}));
  s.travel = Accelerating(time, 0, kPace, 0.5);

  // From its landing on, each foot is the walk's.
  const auto first_step = [&](const Foot& from, const Foot& walking, double off, double down) {
    if (time >= down) return walking;
    const Foot landing = Walk(0).left_foot;
    const double share = Through(time, {{off, 0}, {down, 1}});
    const double end = Accelerating(down, 0, kPace, 0.5) + landing.place.z;
    return Foot{{Lerp(from.place.x, landing.place.x, share), Lift(time, off, down, 0.05),
                 Lerp(from.place.z, end, share) - s.travel},
                walking.heel_up * Through(time, {{off - 0.3, 0}, {std::max(off, 0.3), 1}}),
                Lerp(from.toe_out, landing.toe_out, share)};
  };
  s.right_foot = first_step(ready.right_foot, walk.right_foot, 0.1, 0.5);
  s.left_foot = first_step(ready.left_foot, walk.left_foot, 0.6, 1);
  return s;
}

Stance StopWalking(double time) {
  const auto travel = [](double t) {
    return kPace * std::min(t, 0.3) + Accelerating(std::max(t - 0.3, 0.0), kPace, 0, 0.7);
  };
  const Stance ready = Idle(0);
  const Stance walk = Walk(std::min(time, kWalkLength));
  Stance s = Mixed(walk, ready, Through(time, {{0.3, 0}, {1.1, 1}}));
  s.travel = travel(time);

  const auto last_step = [&](const Foot& from, const Foot& walking, const Foot& to, double off,
                             double down) {
    const double share = Through(time, {{off, 0}, {down, 1}});
    return Foot{{Lerp(from.place.x, to.place.x, share), Lift(time, off, down, 0.04),
                 Lerp(from.place.z, travel(kStopLength) + to.place.z, share) - s.travel},
                walking.heel_up * Through(time, {{0.3, 1}, {down, 0}}),
                Lerp(from.toe_out, to.toe_out, share)};
  };
  s.right_foot = last_step(Walk(0).right_foot, walk.right_foot, ready.right_foot, 0.1, 0.55);
  s.left_foot = last_step(Walk(0).left_foot, walk.left_foot, ready.left_foot, 0.6, 1);
  return s;
}

Stance StartBacking(double time) {
  Stance s = time <= kStopLength - 0.3 ? StopWalking(kStopLength - 0.3 - time)
                                       : Walk(kWalkLength + kStopLength - 0.3 - time);
  s.travel -= StopWalking(kStopLength).travel + (time <= kStopLength - 0.3 ? 0 : kPace);
  return s;
}

Stance TurnLeft(double time) {
  Stance s = Idle(0);
  s.heading = Through(time, {{0, 0}, {kTurnLength, 90}});
  const auto step = [&](Foot& foot, double sign, double off, double down) {
    const double turn = Through(time, {{off, 0}, {down, 90}}) - s.heading;
    foot.place = Rotate(Yaw(turn * sign), foot.place) + Vec3{0, Lift(time, off, down, 0.06), 0};
    foot.toe_out += turn * sign;
  };
  step(s.left_foot, 1, 0.05, 0.45);
  step(s.right_foot, -1, 0.5, 0.95);
  s.head.yaw = Through(time, {{0, 0}, {0.3, 25}, {kTurnLength, 0}});
  return s;
}

Stance Vault(double time) {
  const double t = time;
  const double crouch = Through(t, {{0, 0}, {0.2, 1}, {0.36, 0}, {0.7, 0.7}, {1, 1}, {1.4, 0}});
  const double tuck = Through(t, {{0.34, 0}, {0.6, 1}, {0.9, 0}});
  const double arms = Through(t, {{0, 0}, {0.18, -35}, {0.42, 110}, {0.9, 45}, {1.4, 0}});

  Stance s = Idle(0);
  s.rise = Through(t, {{0.3, 0}, {0.7, 1}});
  s.travel = Through(t, {{0.3, 0}, {0.55, 0.25}, {0.9, 1.1}});
  s.hips_offset = s.hips_offset + Vec3{0, -0.24 * crouch, -0.08 * crouch};
  s.hips.pitch += 22 * crouch;
  s.torso.pitch += 14 * crouch;
  s.left_foot.place = s.left_foot.place + Vec3{0, 0.22 * tuck, 0.12 * tuck};
  s.right_foot.place = s.right_foot.place + Vec3{0, 0.14 * tuck, 0};
  s.left_arm.swing += arms;
  s.right_arm.swing += 0.6 * arms;
  s.right_arm.spread += 25 * tuck;
  s.plume.pitch = Through(t, {{0, 0}, {0.4, -12}, {0.85, 22}, {1.4, 0}});
  return s;
}

}  // namespace posewire::demo
