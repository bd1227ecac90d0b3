#include "tests/bench/scaling/firing_range.h"

#include <cmath>
#include <numbers>

#include "core/base/messages.h"
#include "core/compiler/graph/compile.h"
#include "tests/bench/support/harness.h"

namespace posewire::bench {

FiringRange::FiringRange(const load::Script& match, int characters, int rays)
    : side_(5 * std::sqrt(characters)), rays_(rays) {
  const std::shared_ptr<const Rig> rig = Checked(Rig::Load(match.rig(), "rig"));
  session_ =
      Checked(MessageSession::Create(Checked(CompileGraph(match.graph(), *rig, "graph")), {}));
  v1::StepRequest opening = Workload::Opening(characters);
  for (int id = 1; id <= characters; ++id) {
    v1::Command& command = *opening.add_commands();
    command.set_character(id);
    Write(PlaceOf(id), command.mutable_move()->mutable_position());
  }
  Step(opening);
  tick_.set_dt(kTickSeconds);
  while (session_->oldest_tick() < 2) Step(tick_);
}

double FiringRange::TimeRays() {
  Step(tick_);
  queries_.Clear();
  for (int i = 0; i < rays_; ++i) {
    const uint64_t shot = session_->tick() << 32 | static_cast<uint64_t>(i);
    const double angle = 2 * std::numbers::pi * Scatter(shot, 2);
    v1::RaycastQuery& ray = *queries_.Add()->mutable_raycast();
    Write(PlaceOf(shot) + Vec3{0, 1.2, 0}, ray.mutable_origin());
    Write(Vec3{std::cos(angle), 0, std::sin(angle)}, ray.mutable_direction());
    ray.set_max_distance(30);
    ray.set_tick(static_cast<double>(session_->tick()) -
                 Lerp(0.02, 0.15, Scatter(shot, 3)) / kTickSeconds);
  }
  const double seconds = WallSeconds([&] { Check(session_->Query(queries_, &results_)); });
  for (const v1::QueryResult& result : results_) {
    if (result.has_error()) Check(FromError(result.error()));
  }
  return seconds;
}

void FiringRange::Step(const v1::StepRequest& request) {
  const auto own_graph = [&](const std::string&) -> absl::StatusOr<GraphHandle> {
    return session_->graph();
  };
  Check(session_->Step(request, own_graph, &reply_));
}

Vec3 FiringRange::PlaceOf(uint64_t seed) const {
  return Vec3{Scatter(seed, 4), 0, Scatter(seed, 5)} * side_;
}

}  // namespace posewire::bench
