// A random rig, graphs that use every feature, and steps that use every command.
#pragma once

#include <string>
#include <vector>

#include "tests/support/random_graph.h"

namespace posewire::test {

class RandomMatch {
 public:
  // Ids run from 1 to this; at times some have gone.
  static constexpr int kCharacters = 4;

  // The graph `main` holds a node of `kind`. The graph `other` is either unrelated or an edit of
  // it. Without a count of `bones`, one is drawn.
  RandomMatch(uint64_t seed, const std::string& kind, int bones = 0);

  RandomText& random() { return random_; }
  const v1::Rig& rig() const { return rig_; }

  // As YAML.
  const std::string& main_graph() const { return main_; }
  const std::string& other_graph() const { return other_; }

  // The first spawns everyone. None has queries or a sequence number.
  const std::vector<v1::StepRequest>& steps() const { return steps_; }

  // A session with rollback and `history` seconds of it, before any step.
  Stage NewStage(const std::string& history = "0.5") const;

  // A step's worth of further commands.
  v1::StepRequest RandomStep();

  // One query of each kind, about a tick or a fraction.
  std::vector<v1::Query> RandomQueries(double tick);

  // For SCOPED_TRACE.
  std::string Describe() const;

 private:
  // Sometimes adds a command that sets one of `states_`.
  void MaybeSetState(v1::StepRequest& step);

  uint64_t seed_;
  RandomText random_;
  v1::Rig rig_;
  std::string main_;
  std::string other_;
  std::vector<v1::StepRequest> steps_;
  Random state_random_;
  Strings states_;  // That its characters have had.
};

// The names of the fields of `Node.kind`.
Strings NodeKinds();

// The step, with each character's commands given to `copies` characters in all, whose ids are
// RandomMatch::kCharacters apart.
v1::StepRequest ForACrowd(const v1::StepRequest& step, uint64_t copies);

// Sends a step that must be accepted, and returns the reply.
v1::StepResponse Play(Stage& stage, const v1::StepRequest& step);

// The answers as bytes, which are equal only if every bit is.
std::string Answers(Stage& stage, const std::vector<v1::Query>& queries);

}  // namespace posewire::test
