// Commands that wait for a tick of the server's clock.
#pragma once

#include <cstdint>
#include <functional>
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

  // Is given the step with all the commands, and whether the new ones include a spawn or a swap.
  using CheckWhole = std::function<absl::Status(v1::StepRequest& step, bool grows)>;

  // Checks the commands as `session` will meet them, after those already here, and keeps all or
  // none. The graphs that they name are fixed now. `check_whole` may be empty.
  absl::Status Add(const Commands& commands, MessageSession& session, const Library& library,
                   const CheckWhole& check_whole = {});

  const Commands& commands() const { return step_.commands(); }
  v1::StepRequest& step() { return step_; }
  const std::set<GraphHandle>& graphs() const { return graphs_; }

 private:
  v1::StepRequest step_;
  size_t bytes_ = 0;
  std::set<GraphHandle> graphs_;
  // By character, the indices of the spawns, despawns and swaps, on which later checks depend.
  std::unordered_map<uint64_t, std::vector<int>> graph_changes_;
};

// The command that the error's field names, paired with the error; none if it names none.
v1::FailedCommand BlameCommand(const Commands& commands, const v1::Error& error);

// Takes out of a refused step the command at fault. If `refusal` names none, takes the later half
// of the spawns and swaps, which are what needs room; the other commands go only once none is left.
void DropRefused(const v1::Error& refusal, Commands& commands,
                 std::vector<v1::FailedCommand>& dropped);

}  // namespace posewire
