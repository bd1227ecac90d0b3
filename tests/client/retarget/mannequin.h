// Generated humanoids whose right pose is known whatever their names, axes and proportions.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "client/humanoid/humanoid.h"

namespace posewire::test {

inline constexpr int kFrameRate = 30;

// A pose of any mannequin. Turns are by role, relative to the parent, in the axes of the T-pose.
struct Gesture {
  std::map<std::string, Quat> turns;
  // In the mannequin's sizes.
  Vec3 travel;
};

using Performance = std::function<Gesture(double seconds)>;

// Every limb, the spine and a finger move about all their axes.
Gesture Dance(double seconds);

// Along +Z at 1 size a second, in cycles of 1 s. Each foot is planted for 0.6 s of one, the left
// from 0 and the right from 0.5 s.
Gesture Walk(double seconds);

struct Mannequin {
  enum class Names { kMixamo, kUnreal, kRigify, kNumbers };
  enum class Rest { kT, kA, kCrumpled };

  // With a clip "take" if there is a performance.
  v1::Rig Rig(const Performance& performance = nullptr, double seconds = 1) const;
  std::string NameOf(const std::string& role) const;

  Names names = Names::kMixamo;
  Rest rest = Rest::kT;
  // Other than 0, it seeds a random orientation for every bone.
  int axes = 0;
  double size = 1;
  double hip_width = 0.2;
  // The knee's share of the way down the leg.
  double knee = 0.5;
  int spine_bones = 3;
  // Halfway along each forearm.
  bool twist_bones = false;
  bool has_root = true;
  // Degrees about Y.
  double facing = 0;
};

}  // namespace posewire::test
