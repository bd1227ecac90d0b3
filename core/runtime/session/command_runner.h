// Applies a step's commands.
#pragma once

#include <vector>

#include "core/runtime/base/executor.h"
#include "core/runtime/graph/updater.h"
#include "core/runtime/session/command.h"

namespace posewire {

struct CommandError {
  int command = 0;  // Its index.
  Error error;
};

// What a step reports, besides its events and root motion.
struct StepOutcome {
  std::vector<CommandError> command_errors;
  // Graphs that characters have left, kept for the names in their last events.
  std::vector<GraphHandle> retired_graphs;
};

// Carries out a plan that was made for these characters, which it leaves in order of id. Nothing in
// it can fail but single commands, which it reports in `outcome`. `executor` may be null.
void ApplyCommands(const Plan& plan, Updater& updater, Executor* executor,
                   std::vector<Character>& characters, StepOutcome& outcome);

}  // namespace posewire
