// What a first graph makes of a rig: which clips it plays and how, and where it can be hit.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/hitboxes/fit.h"
#include "client/import/import.h"
#include "client/starter/stride.h"

namespace posewire {

struct Gait {
  std::string clip;
  // Metres a second, rounded for a person to edit. A guess unless `measured`.
  double speed = 0;
  bool measured = false;
  // Empty for a clip that stays on the spot.
  std::string travel_bone;
  bool seamless = false;
  std::vector<Footfall> footfalls;
};

struct StarterPlan {
  // The clip shown at rest. Empty only if there are gaits.
  std::string idle;
  bool has_clips = false;
  // A walk, a run, both or neither, slowest first.
  std::vector<Gait> gaits;
  std::vector<std::string> montages;
  // Still poses, and clips past the number that a first graph should play.
  std::vector<std::string> unused;
  // Those of the idle and the montages that are prepared captures, and the bone that they travel
  // by.
  std::vector<std::string> captures;
  std::string root;

  // Never empty.
  HitboxProposal proposal;
  // The hitbox to aim at: the head's, or else the highest.
  size_t target = 0;
  bool target_is_head = false;
  // Metres across the body.
  double size = 1;
};

absl::StatusOr<StarterPlan> PlanStarter(const ImportedRig& imported);

// The centre of a hitbox's shape, in its bone's space.
Vec3 CentreOf(const v1::Hitbox& hitbox);

// To that many significant digits.
double Significant(double number, int digits);

}  // namespace posewire
