// An engine that keeps nothing, for a game's own process.
#pragma once

#include "engine/engine.h"
#include "engine/in_memory_sessions.h"

namespace posewire {

class EmbeddedEngine {
 public:
  explicit EmbeddedEngine(const EngineOptions& options = {})
      : library_(options.quota),
        host_(options, library_),
        sessions_(host_),
        engine_(host_, sessions_) {}

  Engine& engine() { return engine_; }
  InMemorySessions& sessions() { return sessions_; }

 private:
  Library library_;
  Host host_;
  InMemorySessions sessions_;
  Engine engine_;
};

}  // namespace posewire
