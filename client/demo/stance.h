// The handles by which clips pose the character. Lengths are metres and angles degrees.
#pragma once

#include "client/demo/skeleton.h"

namespace posewire::demo {

// Signed as Pitch(), Yaw() and Roll() are.
struct Turn {
  double pitch = 0;
  double yaw = 0;
  double roll = 0;
};

// The leg follows its foot, so a foot that keeps its place does not slide.
struct Foot {
  // The ground below the ankle when the foot is flat, from the root. X is outward and Y is lift.
  Vec3 place;
  // Above 0 it rolls onto the ball of the foot, and below 0 onto the heel.
  double heel_up = 0;
  double toe_out = 0;
};

// With all at 0 the arm hangs straight down.
struct Arm {
  // Forward and up: 90 is level.
  double swing = 0;
  // Tilts the plane of that swing, so that a hanging arm moves away from the body.
  double spread = 0;
  // Turns that plane outward about the spine.
  double turn = 0;
  // About the upper arm, bringing a bent forearm across the body.
  double twist = 0;
  double elbow = 0;
  // Tips the fist down, toward the line of the forearm.
  double wrist = 0;
};

struct Stance {
  // The root's distance along +Z, its height, and its turn to the left.
  double travel = 0;
  double rise = 0;
  double heading = 0;
  // From the rest pose.
  Vec3 hips_offset;
  Turn hips;
  // Over the hips, shared by the spine and the chest.
  Turn torso;
  // In model space, so the gaze holds while the body moves.
  Turn head;
  // Turns the sword arm and the head by all of this in model space, and the torso by part.
  Turn aim;
  Foot left_foot;
  Foot right_foot;
  Arm left_arm;
  Arm right_arm;
  // Lifts the plume's tail at each joint; with `roll`, swings it aside.
  Turn plume;
};

// The body, `share` of the way from one stance to another. The root and the feet are the first's.
Stance Mixed(Stance from, const Stance& to, double share);

LocalPose Solve(const Stance& stance);

}  // namespace posewire::demo
