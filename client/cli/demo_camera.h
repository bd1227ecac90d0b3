// Drawing a session's characters as stick figures, for the demo.
#pragma once

#include <string>

#include "client/render/sketch.h"
#include "posewire/client.h"

namespace posewire::cli {

class DemoCamera {
 public:
  // `graph` is the session's, with its source.
  DemoCamera(Client* client, std::string session, v1::GraphInfo graph)
      : client_(*client), session_(std::move(session)), graph_(std::move(graph)) {}

  // Where the character's first bone is at a tick of the session's history.
  absl::StatusOr<Vec3> Find(uint64_t character, double tick) const;

  // Draws its bones, its blades, and its round hitboxes. One who is not there is left out.
  absl::Status Draw(uint64_t character, double tick, Sketch* sketch) const;

 private:
  // In world space; without bones if the character is not there.
  absl::StatusOr<v1::Pose> PoseOf(uint64_t character, double tick) const;

  Client& client_;
  std::string session_;
  v1::GraphInfo graph_;
};

}  // namespace posewire::cli
