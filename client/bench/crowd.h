// Runs a workload in this process, on the calling thread.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "client/bench/workload.h"
#include "core/messages/session/message_session.h"

namespace posewire::bench {

class Crowd {
 public:
  // Compiles the graph, spawns the characters, and steps until the history is full.
  static absl::StatusOr<std::unique_ptr<Crowd>> Start(const v1::Rig& rig, const Workload& workload,
                                                      int characters);

  // One whole step: commands, update, history, and the poses written to the reply.
  absl::Status Step();

  void set_executor(Executor* executor) { session_->set_executor(executor); }

  const MessageSession& session() const { return *session_; }
  const v1::StepResponse& reply() const { return reply_; }

 private:
  absl::Status Send(const v1::StepRequest& request);

  Workload workload_;
  std::unique_ptr<MessageSession> session_;
  v1::StepRequest tick_;
  v1::StepResponse reply_;
};

// Times `step` in short rounds by the thread's own CPU clock, which other programs disturb less
// than a wall clock. Work that is spread over threads needs the latter.
class Stopwatch {
 public:
  explicit Stopwatch(std::function<void()> step, bool wall_clock = false)
      : step_(std::move(step)), wall_clock_(wall_clock) {}

  // About 20 ms of steps, and at least one.
  void RunRound();

  // The median round's nanoseconds per step.
  double Median() const;

 private:
  std::function<void()> step_;
  bool wall_clock_;
  int64_t steps_per_round_ = 0;
  std::vector<double> rounds_;
};

}  // namespace posewire::bench
