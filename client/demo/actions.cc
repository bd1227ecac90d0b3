// What the character does on the spot.
#include <algorithm>

#include "client/demo/motion.h"

namespace posewire::demo {
namespace {

// At ease, with the left foot a little ahead.
constexpr Stance kReady{
    .hips_offset = {0, -0.016, 0},
    .hips = {.pitch = 1, .yaw = -8},
    .torso = {.pitch = 1, .yaw = 4},
    .left_foot = {.place = {0.14, 0, 0.08}, .toe_out = 6},
    .right_foot = {.place = {0.15, 0, -0.1}, .toe_out = 22},
    .left_arm = {.swing = -4, .spread = 11, .twist = 15, .elbow = 22},
    .right_arm = {.swing = -3, .spread = 13, .elbow = 26, .wrist = 22},
};

// Starts at 0 and swings between -1 and 1.
double Sway(double turns) { return Wave(turns - 0.25); }

}  // namespace

Stance Idle(double time) {
  const double phase = time / kIdleLength;
  const double breath = (1 - Wave(phase)) / 2;
  const double sway = Sway(phase);
  Stance s = kReady;
  s.hips_offset = s.hips_offset + Vec3{0.012 * sway, 0.003 * breath, 0};
  s.hips.roll = 1.2 * sway;
  s.torso.pitch -= 3 * breath;
  s.torso.roll = -2 * sway;
  s.head = {.pitch = -1.5 * breath, .yaw = 5 * sway};
  s.left_arm.spread += 2 * breath;
  s.left_arm.elbow += 4 * breath;
  s.right_arm.spread += 1.5 * breath;
  s.right_arm.elbow += 3 * breath;
  s.plume = {.pitch = 1.5 * Sway(2 * phase), .roll = 3 * sway};
  return s;
}

Stance Aiming(double time) {
  const double breath = (1 - Wave(time / kAimLength)) / 2;
  Stance s = kReady;
  s.hips_offset.y = -0.06 + 0.008 * breath;
  s.hips = {.yaw = 10};
  s.torso = {.yaw = 14};
  s.left_foot = {.place = {0.15, 0, -0.2}, .toe_out = 35};
  s.right_foot = {.place = {0.12, 0, 0.2}, .toe_out = 2};
  // The arm undoes the body's turn and the wrist levels the blade, so it points along +Z.
  s.right_arm = {.swing = 50, .spread = 20, .turn = 24, .elbow = 38, .wrist = 63};
  s.left_arm = {.swing = -14, .spread = 24 + 2 * breath, .twist = 35, .elbow = 80 + 3 * breath};
  s.plume.pitch = 2 * Sway(time / kAimLength);
  return s;
}

Stance Jump(double time) {
  constexpr double kTakeOff = 0.3;
  constexpr double kLanding = 0.85;
  constexpr double kGravity = 13;
  const double t = time;
  const double flight = std::max(kGravity / 2 * (t - kTakeOff) * (kLanding - t), 0.0);
  const double crouch = Through(
      t, {{0, 0}, {0.17, 1}, {kTakeOff, 0}, {0.55, 0.35}, {0.8, 0.15}, {0.96, 1}, {1.2, 0}});
  const double height = Through(t, {{0, 0},
                                    {0.17, -0.2},
                                    {kTakeOff, 0.045},
                                    {0.34, 0.06},
                                    {0.8, 0.04},
                                    {kLanding, 0.02},
                                    {0.96, -0.21},
                                    {1.2, 0}});
  const double tuck = Through(t, {{0.34, 0}, {0.57, 1}, {0.81, 0}});
  const double tiptoe = Through(t, {{0.2, 0}, {0.32, 45}, {0.57, 25}, {0.82, 30}, {0.9, 0}});
  const double arms =
      Through(t, {{0, 0}, {0.15, -38}, {0.36, 75}, {0.6, 50}, {0.85, 22}, {0.98, 36}, {1.2, 0}});
  const double balance = Through(t, {{0.25, 0}, {0.65, 1}, {0.95, 0.5}, {1.2, 0}});

  Stance s = kReady;
  s.hips_offset = s.hips_offset + Vec3{0, height + flight, -0.08 * crouch};
  s.hips.pitch += 20 * crouch;
  s.torso.pitch += 14 * crouch;
  s.head.pitch = 12 * crouch - Through(t, {{0.15, 0}, {0.35, 10}, {0.7, 0}});
  s.left_foot.place = s.left_foot.place + Vec3{0, flight + 0.3 * tuck, 0.08 * tuck};
  s.right_foot.place = s.right_foot.place + Vec3{0, flight + 0.2 * tuck, -0.1 * tuck};
  s.left_foot.heel_up = s.right_foot.heel_up = tiptoe;
  s.left_arm.swing += arms;
  s.left_arm.spread += 30 * balance;
  s.left_arm.elbow += 30 * balance;
  s.right_arm.swing += 0.65 * arms;
  s.right_arm.spread += 30 * balance;
  s.right_arm.elbow += 15 * balance + 35 * crouch;
  s.plume.pitch = Through(t, {{0, 0}, {0.15, 8}, {0.36, -10}, {0.8, 26}, {1, -8}, {1.2, 0}});
  return s;
}

// A diagonal cut from over the right shoulder. The blade crosses the front from 0.32 to 0.46 s.
Stance Attack(double time) {
  const double t = time;
  // The hips lead, the shoulders follow, and the wrist comes last.
  const double hips = Through(t, {{0, 0}, {0.22, -16}, {0.42, 26}, {0.56, 28}, {0.9, 0}});
  const double torso = Through(t, {{0, 0}, {0.26, -24}, {0.46, 22}, {0.58, 25}, {0.9, 0}});
  const double lunge = Through(t, {{0, 0}, {0.22, -0.35}, {0.44, 1}, {0.58, 1}, {0.9, 0}});
  const Arm& rest = kReady.right_arm;

  Stance s = kReady;
  s.hips_offset = s.hips_offset + Vec3{0.03 * lunge, -0.07 * lunge * lunge, 0.11 * lunge};
  s.hips.yaw += hips;
  s.hips.pitch += 7 * lunge;
  s.torso.yaw += torso;
  s.torso.pitch += 14 * lunge;
  s.head = {.pitch = 7 * lunge, .yaw = 0.25 * torso};
  s.right_foot.heel_up = Through(t, {{0.28, 0}, {0.44, 28}, {0.58, 28}, {0.82, 0}});
  s.right_arm = {
      .swing = Through(t, {{0, rest.swing},
                           {0.23, 140},
                           {0.29, 144},
                           {0.38, 102},
                           {0.47, 58},
                           {0.58, 52},
                           {0.9, rest.swing}}),
      .spread = Through(t, {{0, rest.spread},
                            {0.08, 15},
                            {0.23, -32},
                            {0.47, -34},
                            {0.58, -30},
                            {0.9, rest.spread}}),
      .elbow = Through(t, {{0, rest.elbow},
                           {0.2, 70},
                           {0.3, 74},
                           {0.39, 12},
                           {0.48, 8},
                           {0.7, 32},
                           {0.9, rest.elbow}}),
      .wrist = Through(
          t, {{0, rest.wrist}, {0.24, -5}, {0.32, -5}, {0.42, 48}, {0.56, 52}, {0.9, rest.wrist}}),
  };
  s.left_arm.swing += Through(t, {{0, 0}, {0.24, 45}, {0.46, -32}, {0.6, -30}, {0.9, 0}});
  s.left_arm.spread += Through(t, {{0, 0}, {0.24, 8}, {0.5, 16}, {0.9, 0}});
  s.left_arm.elbow += Through(t, {{0, 0}, {0.24, 50}, {0.55, 45}, {0.9, 0}});
  s.plume.pitch = Through(t, {{0, 0}, {0.28, -5}, {0.5, 18}, {0.72, -5}, {0.9, 0}});
  return s;
}

// A blow to the chest: the body gives at once, and the head and arms trail it.
Stance Flinch(double time) {
  const double body = Through(time, {{0, 0}, {0.08, 1}, {0.18, 0.85}, {0.42, -0.12}, {0.6, 0}});
  const double trail = Through(time, {{0, 0}, {0.13, 1}, {0.24, 0.8}, {0.6, 0}});
  Stance s = kReady;
  s.hips_offset = s.hips_offset + Vec3{0, -0.045 * trail, -0.07 * trail};
  s.hips.pitch -= 4 * body;
  s.torso = {s.torso.pitch - 20 * body, s.torso.yaw + 16 * body, 5 * body};
  s.head.pitch = Through(time, {{0, 0}, {0.05, 8}, {0.17, -26}, {0.44, 5}, {0.6, 0}});
  s.head.yaw = 14 * trail;
  s.left_foot.heel_up = -12 * trail;
  for (Arm* arm : {&s.left_arm, &s.right_arm}) {
    arm->swing += 12 * trail;
    arm->spread += 18 * trail;
  }
  s.left_arm.elbow += 55 * trail;
  s.right_arm.elbow += 18 * trail;
  s.plume.pitch = Through(time, {{0, 0}, {0.08, -8}, {0.24, 20}, {0.46, -6}, {0.6, 0}});
  return s;
}

Stance Duck(double time) {
  const double low = Through(time, {{0, 0}, {0.16, 1}, {0.42, 1}, {kDuckLength, 0}});
  Stance s = kReady;
  s.hips_offset = s.hips_offset + Vec3{0, -0.38 * low, -0.14 * low};
  s.hips.pitch += 32 * low;
  s.torso.pitch += 26 * low;
  s.head.pitch = 20 * low;
  s.left_arm.elbow += 70 * low;
  s.right_arm.elbow += 50 * low;
  return s;
}

Stance LookAround(double time) {
  const double look =
      Through(time, {{0, 0}, {0.5, 1}, {0.9, 1}, {1.5, -1}, {1.9, -1}, {kFidgetLength, 0}});
  Stance s = kReady;
  s.torso.yaw += 14 * look;
  s.head.yaw = 55 * look;
  s.plume.roll = -8 * look;
  return s;
}

Stance Stretch(double time) {
  const double up = Through(time, {{0, 0}, {0.8, 1}, {1.5, 1}, {kFidgetLength, 0}});
  Stance s = kReady;
  s.torso.pitch -= 10 * up;
  s.head.pitch = -18 * up;
  s.right_arm.swing += 150 * up;
  s.right_arm.wrist += 40 * up;
  s.left_arm.spread += 25 * up;
  return s;
}

Stance Block(double time) {
  Stance raised = kReady;
  raised.left_arm = {.swing = 72, .spread = 8, .twist = 75, .elbow = 95};
  return Mixed(kReady, raised, Through(time, {{0, 0}, {0.15, 1}}));
}

Stance OnGuard(double time) {
  Stance s = Idle(time);
  s.hips_offset.y -= 0.04;
  s.right_arm = {.swing = 22, .spread = 4, .twist = 38, .elbow = 68, .wrist = 30};
  s.left_arm = {.swing = 18, .spread = 4, .twist = 38, .elbow = 68};
  return s;
}

}  // namespace posewire::demo
