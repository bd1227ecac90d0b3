// A crowd that stands evenly over a square, and rays that are fired into it.
#pragma once

#include <memory>

#include "client/load/script.h"
#include "core/messages/session/message_session.h"

namespace posewire::bench {

// There is a character to every 25 square metres. Each ray goes 30 m from a random place, at chest
// height, as things stood 20 to 150 ms ago.
class FiringRange {
 public:
  // With the rig, graph and hitboxes of `match`.
  FiringRange(const load::Script& match, int characters, int rays);

  // Steps the crowd at 60 Hz, fires new rays, and gives the seconds that the rays took.
  double TimeRays();

 private:
  void Step(const v1::StepRequest& request);
  Vec3 PlaceOf(uint64_t seed) const;

  std::unique_ptr<MessageSession> session_;
  double side_;
  int rays_;
  v1::StepRequest tick_;
  v1::StepResponse reply_;
  Queries queries_;
  QueryResults results_;
};

}  // namespace posewire::bench
