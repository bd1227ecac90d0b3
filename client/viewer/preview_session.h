// A session that plays a scenario's steps, if there are any, and then runs on for ever.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "client/viewer/journal.h"
#include "client/viewer/sources.h"

namespace posewire::viewer {

// Seconds that can be scrubbed through.
inline constexpr double kPreviewHistory = 30;

// Not thread-safe.
class PreviewSession {
 public:
  // Clears the journal, and takes the first step. Without a scenario's steps, that spawns one
  // character.
  static absl::StatusOr<std::unique_ptr<PreviewSession>> Start(
      Client* engine, std::shared_ptr<const CompiledFiles> files, Journal* journal);

  // As of the last step.
  const v1::SessionInfo& session() const { return session_; }
  double last_dt() const { return last_dt_; }

  // For the next step.
  void Queue(const v1::Command& command) { *queued_.Add() = command; }

  // Moves every character to the new graphs at the next step. False, with nothing changed, if the
  // scenario's steps are others now.
  bool Adopt(std::shared_ptr<const CompiledFiles> files);

  void Step();
  // Applies what is queued, in a step of no time.
  void Flush();

 private:
  PreviewSession(Client* engine, std::shared_ptr<const CompiledFiles> files, Journal* journal);

  v1::StepRequest NextScripted();
  void Take(const v1::StepRequest& scripted);
  absl::Status Try(v1::StepRequest request, v1::WatchResponse& update);

  Client& engine_;
  Journal& journal_;
  std::shared_ptr<const CompiledFiles> files_;
  TemporaryResources resources_;
  v1::SessionInfo session_;
  // The scenario's next step.
  int index_ = 0;
  uint32_t repeats_taken_ = 0;
  google::protobuf::RepeatedPtrField<v1::Command> queued_;
  // What the scenario calls each character's graph.
  std::map<uint64_t, std::string> graph_names_;
  bool swap_due_ = false;
  double last_dt_ = 0;
};

}  // namespace posewire::viewer
