// Sessions of one script that step together.
#pragma once

#include <deque>

#include "client/load/scripted_session.h"

namespace posewire::load {

// Several sessions step in a batch, and a lone one by itself. The methods are ScriptedSession's.
class SessionGroup {
 public:
  // The first two must outlive it.
  SessionGroup(Content& content, Client& client, int sessions);

  absl::Status Open();
  void Prepare();
  absl::Status Step();

  const std::deque<ScriptedSession>& sessions() const { return sessions_; }

 private:
  // Trades each session's request and reply for its place in the batch, or back.
  void SwapMessages();

  Client& client_;
  std::deque<ScriptedSession> sessions_;
  v1::StepBatchRequest request_;
  v1::StepBatchResponse reply_;
};

}  // namespace posewire::load
