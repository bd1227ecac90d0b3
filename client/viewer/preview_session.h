// A session that plays a scenario's steps, if there are any, and then runs on for ever.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "client/viewer/sources.h"

namespace posewire::viewer {

// It has rollback, so that its history holds every character's state. Not thread-safe.
class PreviewSession {
 public:
  // Takes the first step. Without a scenario's steps, that spawns one character. Commands that have
  // no effect are added to `notices`, which must outlive it.
  static absl::StatusOr<std::unique_ptr<PreviewSession>> Start(
      std::shared_ptr<const CompiledFiles> files, std::vector<std::string>* notices);

  const History& history() const { return session_->history(); }
  ShotLog& shots() { return shots_; }
  double last_dt() const { return last_.dt(); }
  // The scenario has steps left.
  bool scripted() const { return index_ < files_->file.message.steps_size(); }

  // For the next step.
  void Queue(const v1::Command& command) { *queued_.Add() = command; }

  // Moves every character to the new graphs at the next step. False, with nothing changed, if the
  // scenario's steps are others now.
  bool Adopt(std::shared_ptr<const CompiledFiles> files);

  void Step();
  // Applies what is queued, and new graphs, without time passing. While a scenario has steps left
  // it takes the last one again with them, so that the ticks keep the numbers that the file uses.
  void Flush();

 private:
  PreviewSession(std::shared_ptr<const CompiledFiles> files, std::vector<std::string>* notices)
      : notices_(*notices), files_(std::move(files)) {}

  v1::StepRequest NextScripted();
  void Take(const v1::StepRequest& scripted);
  absl::Status Try(const v1::StepRequest& request);
  absl::Status AskShots(const Queries& queries);

  std::vector<std::string>& notices_;
  std::shared_ptr<const CompiledFiles> files_;
  std::unique_ptr<MessageSession> session_;
  ShotLog shots_;
  // The scenario's next step.
  int index_ = 0;
  uint32_t repeats_taken_ = 0;
  google::protobuf::RepeatedPtrField<v1::Command> queued_;
  // What the scenario calls each character's graph.
  std::map<uint64_t, std::string> graph_names_;
  // The last step that was taken, and how many shots there were before it.
  v1::StepRequest last_;
  size_t earlier_shots_ = 0;
};

}  // namespace posewire::viewer
