// Playing a scenario's steps.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "client/scenario/stage.h"
#include "core/runtime/math/time.h"

namespace posewire {

class Playback {
 public:
  // Makes the session. `staged` must have no errors; `file` and `resources` must outlive the
  // result.
  static absl::StatusOr<Playback> Start(const ScenarioFile& file, const Staged& staged,
                                        TemporaryResources* resources, bool record = false);

  // The session as it was made.
  const v1::SessionInfo& session() const { return session_; }

  bool finished() const { return index_ == file_->message.steps_size(); }
  // Counting repeats.
  uint64_t steps_taken() const { return steps_taken_; }
  uint64_t step_count() const { return step_count_; }

  // Takes the next step. If it is refused, its repeats are skipped, and Locate() places the error.
  absl::Status Step();

  // Of the last step.
  double seconds() const { return ToSeconds(times_.rbegin()->second); }
  const v1::StepRequest& request() const { return request_; }
  const v1::StepResponse& reply() const { return reply_; }
  // Places an error of the last step, or of one of its commands, in the file.
  text::Diagnostic Locate(const v1::Error& error) const;

 private:
  Playback(const ScenarioFile* file, Client* client) : file_(file), client_(client) {}

  void BuildRequest(const scenario::v1::Step& step, bool first, bool last);

  const ScenarioFile* file_;
  Client* client_;
  v1::SessionInfo session_;
  std::map<std::string, std::string> graph_ids_;
  std::map<uint64_t, Time> times_ = {{0, 0}};  // By tick.
  int index_ = 0;
  int last_index_ = 0;
  uint32_t repeats_taken_ = 0;
  uint64_t steps_taken_ = 0;
  uint64_t step_count_ = 0;
  v1::StepRequest request_;
  v1::StepResponse reply_;
};

}  // namespace posewire
