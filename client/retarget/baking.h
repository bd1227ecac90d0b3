// Turns poses that are worked out one at a time into tracks.
#pragma once

#include <span>
#include <vector>

#include "client/humanoid/armature.h"

namespace posewire {

// The times of the clip's keys, from its first, with more wherever they are over 1/20 s apart.
std::vector<Time> BakingTimes(const SourceClip& clip);

class TrackBaker {
 public:
  // The skeleton must outlive this.
  explicit TrackBaker(const Skeleton& skeleton);

  // Times must not decrease.
  void Add(Time time, std::span<const Transform> pose);

  // Replaces the clip's tracks. What never leaves its rest value gets none, and what never moves
  // gets one key.
  void WriteTo(v1::Clip& clip) const;

 private:
  // Holds one key until a later one differs.
  struct Channel {
    void Add(std::span<const float> key, size_t earlier_keys);

    std::vector<float> values;
  };

  const Skeleton& skeleton_;
  std::vector<float> times_;
  // Position, rotation and scale of each bone in turn.
  std::vector<Channel> channels_;
  std::vector<Quat> last_rotations_;
};

}  // namespace posewire
