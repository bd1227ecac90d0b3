// A sync group, whose clips each go through its cycle of markers once.
#pragma once

#include <string>
#include <vector>

#include "tests/core/reference/naive_clip.h"

namespace posewire::naive {

class SyncGroup {
 public:
  // One that runs in a step.
  struct Member {
    Clock* clock = nullptr;
    // 0 if it only ticks while irrelevant.
    double weight = 0;
    // Within its node. It stands in for the weight while no member has any.
    double share = 1;
    double rate = 1;
    bool weight_is_rounded = false;
  };

  // Call it for every member, in file order, before the first step.
  void Declare(const Clip& clip);

  // Call it in every step, with the members in file order.
  void Advance(const std::vector<Member>& members, Time dt);

  // Whether rounding has ever chosen the leader, after which the group's place is unknown.
  bool in_doubt() const { return in_doubt_; }

 private:
  int marker_count() const { return cycle_.empty() ? 1 : static_cast<int>(cycle_.size()); }
  std::vector<Time> MarkerTimes(const Clip& clip) const;
  double PhaseAt(const Clip& clip, Time time) const;
  Time TimeAt(const Clip& clip, double phase) const;
  const Member& Leader(const std::vector<Member>& members) const;
  static double LapsPerSecond(const std::vector<Member>& members);

  std::vector<std::string> cycle_;
  // The index in the cycle of the last marker, plus the share of the way to the next.
  double phase_ = 0;
  const Clock* leader_ = nullptr;
  std::vector<Member> previous_;
  bool in_doubt_ = false;
};

}  // namespace posewire::naive
