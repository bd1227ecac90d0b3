#include "client/bench/crowd.h"

#include <algorithm>
#include <ctime>

#include "core/base/status.h"
#include "core/compiler/graph/compile.h"

namespace posewire::bench {
namespace {

int64_t Nanoseconds(bool wall_clock) {
  timespec now{};
  clock_gettime(wall_clock ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Crowd>> Crowd::Start(const v1::Rig& rig, const Workload& workload,
                                                    int characters) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::shared_ptr<const Rig> loaded, Rig::Load(rig, "rig"));
  POSEWIRE_ASSIGN_OR_RETURN(const GraphHandle graph,
                            CompileGraph(workload.graph, *loaded, "graph"));
  auto crowd = std::make_unique<Crowd>();
  crowd->workload_ = workload;
  crowd->tick_ = workload.Tick(characters);
  POSEWIRE_ASSIGN_OR_RETURN(crowd->session_, MessageSession::Create(graph, {}));
  POSEWIRE_RETURN_IF_ERROR(crowd->Send(Workload::Opening(characters)));
  while (crowd->session_->oldest_tick() < 4) POSEWIRE_RETURN_IF_ERROR(crowd->Step());
  return crowd;
}

absl::Status Crowd::Step() {
  workload_.Vary(session_->tick() + 1, session_->oldest_tick(), tick_);
  return Send(tick_);
}

absl::Status Crowd::Send(const v1::StepRequest& request) {
  const auto own_graph = [this](const std::string&) -> absl::StatusOr<GraphHandle> {
    return session_->graph();
  };
  POSEWIRE_RETURN_IF_ERROR(session_->Step(request, own_graph, &reply_));
  if (!reply_.results().empty() && reply_.results(0).has_error())
    return FromError(reply_.results(0).error());
  return absl::OkStatus();
}

void Stopwatch::RunRound() {
  constexpr int64_t kRoundNanoseconds = 20'000'000;
  const auto time = [this](int64_t steps) {
    const int64_t start = Nanoseconds(wall_clock_);
    for (int64_t i = 0; i < steps; ++i) step_();
    return Nanoseconds(wall_clock_) - start;
  };
  if (steps_per_round_ == 0) {
    steps_per_round_ = 1;
    while (time(steps_per_round_) < kRoundNanoseconds / 2) steps_per_round_ *= 2;
  }
  rounds_.push_back(static_cast<double>(time(steps_per_round_)) /
                    static_cast<double>(steps_per_round_));
}

double Stopwatch::Median() const {
  std::vector<double> sorted = rounds_;
  std::sort(sorted.begin(), sorted.end());
  return sorted[sorted.size() / 2];
}

}  // namespace posewire::bench
