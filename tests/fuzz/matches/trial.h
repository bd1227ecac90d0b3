// Uses a session as a game would, and holds it to the engine's promises.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "core/messages/session/message_session.h"
#include "posewire/v1/graph.pb.h"

namespace posewire::fuzz {

// By the name or id that commands use.
using Graphs = std::map<std::string, GraphHandle>;

absl::StatusOr<GraphHandle> FindIn(const Graphs& graphs, const std::string& reference);

// Low enough to be reached.
inline constexpr SessionLimits kTrialLimits = {
    .max_characters = 6, .max_commands = 40, .max_queries = 20, .max_reply_bytes = 1 << 16};

class Trial {
 public:
  Trial(std::unique_ptr<MessageSession> session, Graphs graphs)
      : session_(std::move(session)), graphs_(std::move(graphs)) {}

  // Whether the step is accepted. Its reply is finite, and is the twin's too if there is one.
  bool Step(const v1::StepRequest& request);

  // Saves the session, and restores it as a twin. That gets only the steps that are accepted from
  // then on, so it falls out of step if a refusal or a query changes anything.
  void MakeTwin();

  // Asks about everyone in every way, now and in history.
  void Examine();

  // Spawns two characters, and uses everything that the graph declares.
  void PlayThrough(const v1::Graph& graph);

 private:
  std::unique_ptr<MessageSession> session_;
  std::unique_ptr<MessageSession> twin_;
  Graphs graphs_;
  // Used again at each step, as a server does.
  v1::StepResponse reply_;
};

}  // namespace posewire::fuzz
