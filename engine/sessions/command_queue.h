// Commands that wait for a tick of the server's clock.
#pragma once

#include <cstdint>
#include <set>
#include <unordered_map>
#include <vector>

#include "absl/status/status.h"
#include "core/messages/session/message_session.h"
#include "engine/library/library.h"
#include "posewire/v1/session.pb.h"
#include "posewire/v1/watch.pb.h"

namespace posewire {

class CommandQueue {
 public:
  static constexpr int kMaxCommands = 100'000;
  static constexpr size_t kMaxBytes = size_t{64} << 20;

  // Checks the commands as `session` will meet them, after those already here, and keeps all or
  // none. The graphs that they name are fixed now.
  absl::Status Add(const Commands& commands, MessageSession& session, const Library& library);

  const Commands& commands() const { return commands_; }
  Commands& commands() { return commands_; }
  const std::set<GraphHandle>& graphs() const { return graphs_; }

 private:
  Commands commands_;
  size_t bytes_ = 0;
  std::set<GraphHandle> graphs_;
  // By character, the indices of the spawns, despawns and swaps, on which later checks depend.
  std::unordered_map<uint64_t, std::vector<int>> graph_changes_;
};

// The command that the error's field names, paired with the error; none if it names none.
v1::FailedCommand BlameCommand(const Commands& commands, const v1::Error& error);

// Takes out of a refused step the command at fault, or every command if `refusal` names none.
void DropRefused(const v1::Error& refusal, Commands& commands,
                 std::vector<v1::FailedCommand>& dropped);

}  // namespace posewire
