// Walking and running. A phase is the share of a stride since that side's foot landed.

#include "client/demo/motion.h"

namespace posewire::demo {
namespace {

constexpr double kWalkStride = 1.4 * kWalkLength;
constexpr double kRunStride = 4 * kRunLength;

double OtherSide(double phase) { return phase < 0.5 ? phase + 0.5 : phase - 0.5; }

// A foot's distance ahead of the root: it stands still in the world until `lift_off`, then catches
// up by a whole stride.
double FootAhead(double phase, double stride, double landing, double lift_off) {
  return landing + stride * (Through(phase, {{lift_off, 0}, {1, 1}}) - phase);
}

Foot WalkingFoot(double phase) {
  return {.place = {0.085, Through(phase, {{0.6, 0}, {0.7, 0.04}, {0.86, 0.025}, {1, 0}}),
                    FootAhead(phase, kWalkStride, 0.31, 0.6)},
          .heel_up = Through(
              phase, {{0, -18}, {0.11, 0}, {0.26, 0}, {0.5, 26}, {0.64, 62}, {0.82, 8}, {1, -18}}),
          .toe_out = 5};
}

Foot RunningFoot(double phase) {
  return {
      .place = {0.07,
                Through(phase,
                        {{0.27, 0}, {0.38, 0.17}, {0.56, 0.33}, {0.78, 0.2}, {0.92, 0.07}, {1, 0}}),
                FootAhead(phase, kRunStride, 0.23, 0.27)},
      .heel_up = Through(
          phase, {{0, -6}, {0.05, 0}, {0.12, 0}, {0.27, 56}, {0.48, 100}, {0.72, 42}, {0.92, -6}}),
      .toe_out = 3};
}

}  // namespace

Stance Walk(double time) {
  const double phase = time / kWalkLength;
  // 1 when the left leg leads, and when the weight is on it.
  const double lead = Wave(phase);
  const double weight = Wave(phase - 0.28);
  const double bounce = Wave(2 * phase - 0.52);
  const double arms = Wave(phase - 0.03);
  const double forearms = Wave(phase - 0.09);
  return {
      .travel = kWalkStride * phase,
      .hips_offset = {0.018 * weight, -0.028 + 0.015 * bounce, 0},
      .hips = {.pitch = 2, .yaw = -7 * lead, .roll = 2.5 * Wave(phase - 0.18)},
      .torso = {.pitch = 2, .yaw = 13 * arms, .roll = -3.5 * Wave(phase - 0.18)},
      .head = {.pitch = 2 - bounce, .yaw = arms},
      .left_foot = WalkingFoot(phase),
      .right_foot = WalkingFoot(OtherSide(phase)),
      .left_arm = {.swing = -3 - 21 * arms, .spread = 9, .twist = 10, .elbow = 26 - 13 * forearms},
      .right_arm = {.swing = -3 + 13 * arms, .spread = 11, .elbow = 28 + 7 * forearms, .wrist = 20},
      .plume = {.pitch = 2 + 4 * Wave(2 * phase - 0.85), .roll = 4 * Wave(phase - 0.5)},
  };
}

Stance Run(double time) {
  const double phase = time / kRunLength;
  // 1 when the left knee is furthest forward, and at the top of each flight.
  const double lead = Wave(phase + 0.13);
  const double bounce = Wave(2 * phase - 0.76);
  const double weight = Wave(phase - 0.14);
  return {
      .travel = kRunStride * phase,
      .hips_offset = {0.012 * weight, -0.048 + 0.036 * bounce, 0},
      .hips = {.pitch = 9, .yaw = -9 * lead, .roll = 3 * weight},
      .torso = {.pitch = 6 - 2 * bounce, .yaw = 24 * lead, .roll = -4 * weight},
      .head = {.pitch = 5 - 1.5 * bounce, .yaw = 2 * lead},
      .left_foot = RunningFoot(phase),
      .right_foot = RunningFoot(OtherSide(phase)),
      .left_arm = {.swing = -4 - 42 * lead, .spread = 12, .twist = 14, .elbow = 88 - 16 * lead},
      .right_arm = {.swing = -6 + 27 * lead,
                    .spread = 17,
                    .twist = -6,
                    .elbow = 72 + 8 * lead,
                    .wrist = 14 + 10 * lead},
      .plume = {.pitch = 14 + 8 * Wave(2 * phase - 1.05), .roll = 6 * Wave(phase - 0.4)},
  };
}

}  // namespace posewire::demo
