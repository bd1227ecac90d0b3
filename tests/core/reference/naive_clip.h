// A clip of the rig, together with the graph's notes on it.
#pragma once

#include <string>

#include "core/runtime/math/time.h"
#include "posewire/v1/graph.pb.h"
#include "tests/core/reference/naive_pose.h"

namespace posewire::naive {

// A bone with root motion must be a root that stays upright, and that no other root travels with.
class Clip {
 public:
  // The messages must outlive this.
  Clip(const v1::Rig& rig, const v1::Graph& graph, const std::string& name);

  const v1::ClipNotes& notes() const { return *notes_; }
  Time length() const { return FromSeconds(source_->duration()); }
  // A loop runs from the first key to the end.
  Time loop_start() const { return loop_start_; }
  Time lap() const { return length() - loop_start_; }
  Time Wrap(Time time) const {
    return loop_start_ + ((time - loop_start_) % lap() + lap()) % lap();
  }

  // Without its travel, and as a difference if it is additive.
  Pose At(Time time, double rate = 0) const;

  // Of one lap's root motion, summed in the character's moving frame: metres and radians.
  double distance() const { return distance_; }
  double angle() const { return angle_; }

 private:
  // The rigid motion since time 0.
  Transform Travel(const Pose& pose) const;

  const v1::Rig* rig_;
  const v1::ClipNotes* notes_;
  const v1::Clip* source_;
  Time loop_start_;
  Pose first_pose_;
  Vec3 velocity_;
  double distance_ = 0;
  double angle_ = 0;
};

// Where a clip has played to.
struct Clock {
  const Clip* clip = nullptr;
  bool loops = true;
  Time start_time = 0;

  Time time = 0;
  // Clip seconds per second, in the last step that advanced it.
  double rate = 0;
  // It has not advanced since it was restarted.
  bool restarted = true;
  // An explicit time was given to it in the last step.
  bool was_set = false;

  // Where it was `dt` ago, going by its rate. One that holds its end has no velocity.
  Time Before(Time dt) const;
  Time After(Time dt) const;
  void Advance(Time dt, double new_rate);
  void Set(Time dt, Time new_time);
  void Restart();
};

}  // namespace posewire::naive
