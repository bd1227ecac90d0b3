// Plays a script on a server, or on an engine in this process, and leaves nothing there.
#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "client/load/script.h"
#include "client/scenario/temporary_resources.h"

namespace posewire::load {

// A script's rig and graph, uploaded once for all its sessions. Thread-safe.
class Content {
 public:
  // Both must outlive it.
  Content(const Script& script, Client& client) : script_(script), client_(client) {}

  const Script& script() const { return script_; }

  // Uploads them if the server does not have them, or no longer does.
  absl::StatusOr<std::string> GraphId();

 private:
  const Script& script_;
  Client& client_;
  std::mutex mutex_;
  std::optional<TemporaryResources> resources_;
  std::string graph_id_;
};

// One session of the script.
class ScriptedSession {
 public:
  // Both must outlive it.
  ScriptedSession(Content& content, Client& client) : content_(content), client_(client) {}

  // Makes a new session, in place of any earlier one, and spawns its characters.
  absl::Status Open();

  // Writes the next step's request, so that Step() is the call alone.
  void Prepare() { content_.script().Vary(reply_.tick() + 1, request_); }

  // Also fails if any command or query did.
  absl::Status Step();

  // For a caller that makes the step in its place.
  void SwapMessages(v1::StepRequest* request, v1::StepResponse* reply) {
    request_.Swap(request);
    reply_.Swap(reply);
  }

  const v1::StepRequest& request() const { return request_; }
  const v1::StepResponse& reply() const { return reply_; }

 private:
  Content& content_;
  Client& client_;
  std::optional<TemporaryResources> resources_;
  v1::StepRequest request_;
  v1::StepResponse reply_;
};

}  // namespace posewire::load
