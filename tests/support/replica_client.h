// A replica that tests can ask as they ask a Stage.
#pragma once

#include <string>

#include "core/runtime/packet/replica.h"
#include "tests/support/stage.h"

namespace posewire::test {

class ReplicaClient {
 public:
  // It has the stage's graphs, each loaded from its bundle.
  explicit ReplicaClient(const Stage& server, double history_seconds = 60);

  // Throws if the packet is refused.
  Replica::Applied Apply(const std::string& packet);

  // Any query but `character_state`.
  v1::QueryResult Ask(const v1::Query& query);

  Replica& replica() { return replica_; }

 private:
  Replica replica_;
};

// The data of a `pose_packet` query with these fields. Throws if it fails.
std::string PacketOf(Stage& server, const std::string& fields);

// Likewise for a `character_state` query.
std::string StateOf(Stage& server, uint64_t character, const std::string& more = "");

// The command that sets such a state.
v1::Command SetStateCommand(uint64_t character, const std::string& state);

}  // namespace posewire::test
