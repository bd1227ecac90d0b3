// What a humanoid's clips show of it, where its rest pose cannot be trusted to.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "client/humanoid/humanoid.h"

namespace posewire {

// A few hundred poses, spread evenly over the clips. The armature must outlive it.
class Survey {
 public:
  // A foot that stands flat on the floor.
  struct Sole {
    double ankle_height = 0;
    // The way up, in the spaces of the foot and of the toes.
    Vec3 foot_up;
    Vec3 toes_up;
  };

  // With `find_up`, poses that stand on a floor at X = 0 or Z = 0 are first turned to Y up.
  Survey(const Armature& armature, const Humanoid& body, std::span<const v1::Clip> clips,
         bool find_up);

  // That turn; the identity if there was none.
  const Quat& to_y_up() const { return to_y_up_; }

  // The mean of the upright poses, each turned to face +Z. Nothing if there are none.
  std::optional<LocalTransforms> MeanUprightPose() const;

  // From the moments at which the foot is lowest and slowest. Nothing if it never stands.
  std::optional<Sole> FlatFoot(int side) const;

 private:
  struct Moment {
    LocalTransforms pose;
    // In model space with Y up: now, and a frame later.
    std::vector<Vec3> at;
    std::vector<Vec3> next;
  };

  void FindUp();

  const Armature& armature_;
  Humanoid body_;
  std::vector<Moment> moments_;
  Quat to_y_up_;
};

}  // namespace posewire
