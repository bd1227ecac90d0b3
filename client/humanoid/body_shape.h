// Finds a humanoid's bones from the shape of its skeleton, where names do not tell them.
#pragma once

#include <span>
#include <vector>

#include "client/humanoid/bone_names.h"

namespace posewire {

// A skeleton in one pose. The armature and names must outlive it.
class BodyShape {
 public:
  BodyShape(const Armature& armature, std::span<const BoneName> names, const LocalTransforms& pose);

  // Two like branches for legs, and two further along the spine for arms. No bone is found unless
  // the pose is upright, in whichever direction. The hips are left to the caller.
  Humanoid FindBody() const;

  // The end of the branch that rises between the arms; kNoBone if there is none.
  int FindHead(const Humanoid& body) const;

  // The bones of the longest way down from `top`, with it.
  std::vector<int> LongestChain(int top) const;

  const Vec3& at(int bone) const { return at_[bone]; }

 private:
  struct LimbPair {
    int parent = kNoBone;
    std::array<int, 2> tops;
    std::array<LimbBones, 2> limbs;
    double length = 0;
  };

  double Distance(int one, int other) const { return Length(at_[one] - at_[other]); }
  bool IsEvenlyDivided(std::span<const int> chain) const;
  LimbBones FindLimb(int top) const;
  std::vector<LimbPair> FindLimbPairs() const;
  void SortSides(Humanoid& body) const;

  const Armature& armature_;
  std::span<const BoneName> names_;
  std::vector<Vec3> at_;
  // By bone: the length of the longest way down, and the child through which it goes.
  std::vector<double> reach_;
  std::vector<int> longest_child_;
};

}  // namespace posewire
