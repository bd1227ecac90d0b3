// Checks of the `set` command, which a crowd sends by the thousand.
#pragma once

#include <vector>

#include "absl/status/status.h"
#include "core/runtime/session/command.h"
#include "posewire/v1/session.pb.h"

namespace posewire {

// Appends what the command assigns. Without a graph, because the
// character is missing, it checks only what holds for any graph. Failures have paths within the
// command. `guesses` may hold anything; keeping it from call to call saves looking names up.
absl::Status CheckSet(const v1::SetParameters& set, const CompiledGraph* graph,
                      std::vector<int>& guesses, std::vector<Assignment>& assignments);

}  // namespace posewire
