// Sessions of one script on an engine in this process, and the memory that they take.
#pragma once

#include <cstddef>
#include <deque>
#include <memory>

#include "client/load/scripted_session.h"

namespace posewire::bench {

class Stage {
 public:
  // Steps the sessions until their histories are full.
  Stage(load::Script script, int sessions, const InProcessOptions& options = {});

  // Steps once each of the sessions whose index leaves `part` when divided by `parts`. Threads may
  // step different parts at once.
  void Step(size_t part = 0, size_t parts = 1);

  // By the allocator's count: of the rig and the compiled graph, and of the sessions with their
  // requests and replies.
  size_t content_bytes() const { return content_bytes_; }
  size_t session_bytes() const { return session_bytes_; }

 private:
  load::Script script_;
  std::unique_ptr<Client> client_;
  load::Content content_;
  std::deque<load::ScriptedSession> sessions_;
  size_t content_bytes_ = 0;
  size_t session_bytes_ = 0;
};

// The rig with `factor` times the bones. Each added one is a twin of another, with the same parent
// and the same keys, so the shares of bones that move, and that masks cover, stay as they were.
v1::Rig WithMoreBones(const v1::Rig& rig, int factor);

}  // namespace posewire::bench
