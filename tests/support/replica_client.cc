#include "tests/support/replica_client.h"

#include <stdexcept>

#include "core/messages/session/session_view.h"
#include "core/runtime/bundle/bundle.h"

namespace posewire::test {
namespace {

v1::QueryResult AskOrThrow(Stage& server, const std::string& query) {
  v1::QueryResult result = server.Ask(query);
  if (result.has_error()) throw std::runtime_error(result.error().message());
  return result;
}

}  // namespace

ReplicaClient::ReplicaClient(const Stage& server, double history_seconds)
    : replica_(FromSeconds(history_seconds)) {
  for (const auto& [id, graph] : server.graphs()) {
    replica_.AddGraph(*LoadBundle(WriteBundle(*graph)));
  }
}

Replica::Applied ReplicaClient::Apply(const std::string& packet) {
  const Result<Replica::Applied> applied = replica_.Apply(packet);
  if (!applied.ok()) throw std::runtime_error(applied.error().message);
  return *applied;
}

v1::QueryResult ReplicaClient::Ask(const v1::Query& query) {
  const std::span<const GraphHandle> graphs = replica_.graphs();
  return SessionView(replica_.history(), {graphs.begin(), graphs.end()}).Ask(query).value();
}

std::string PacketOf(Stage& server, const std::string& fields) {
  return AskOrThrow(server, "{pose_packet: {" + fields + "}}").pose_packet().data();
}

std::string StateOf(Stage& server, uint64_t character, const std::string& more) {
  return AskOrThrow(server, Fill("{character_state: {character: $0, $1}}",
                                 {std::to_string(character), more}))
      .character_state()
      .data();
}

v1::Command SetStateCommand(uint64_t character, const std::string& state) {
  v1::Command command;
  command.set_character(character);
  command.mutable_set_state()->set_data(state);
  return command;
}

}  // namespace posewire::test
