// How much each bone is animated, which decides where it is stored.
#pragma once

#include <vector>

#include "core/compiler/clip/source_clip.h"

namespace posewire {

// Sampling skips blocks of bones that a clip holds still, and the positions after the last that it
// moves. Both pay only if the busy bones stand together, at the front.
class BoneActivity {
 public:
  // Bones are told apart by eighths of the clips.
  static constexpr int kLevels = 9;
  static constexpr int kRanks = kLevels * kLevels;

  explicit BoneActivity(const Skeleton& skeleton);

  void Add(const SourceClip& clip);

  // By bone, from 0 for the busiest and below kRanks. No bone ranks below its parent.
  std::vector<int> Ranks() const;

 private:
  const Skeleton& skeleton_;
  int clips_ = 0;
  // By bone: the clips that take its position off the rest pose, and those that turn it over time.
  std::vector<int> moves_;
  std::vector<int> turns_;
};

}  // namespace posewire
