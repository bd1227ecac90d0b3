// Applies a step's commands.
#pragma once

#include <vector>

#include "core/graph/updater.h"
#include "core/session/plan.h"

namespace posewire {

// What a step reports, besides its events, root motion and query results.
struct StepOutcome {
  std::vector<v1::Error> command_errors;
  // Graphs that characters have left, kept for the names in their last events.
  std::vector<GraphHandle> retired_graphs;
};

// Carries out a plan that was made for these commands and characters, which it leaves in order of
// id. Nothing in it can fail but single commands, which it reports in `outcome`. `executor` may be
// null.
void ApplyCommands(const Commands& commands, const Plan& plan, Updater& updater, Executor* executor,
                   std::vector<Character>& characters, StepOutcome& outcome);

}  // namespace posewire
