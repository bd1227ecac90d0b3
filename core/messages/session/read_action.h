// Reads the commands that neither add nor remove a character, nor change its graph or its
// parameters.
#pragma once

#include "absl/status/status.h"
#include "core/runtime/session/command.h"
#include "posewire/v1/session.pb.h"

namespace posewire {

// Checks numbers, and resolves names in `graph`. With a null graph, for a character that is
// missing, it checks only the numbers.
absl::Status ReadAction(const v1::Command& command, const CompiledGraph* graph, Action& action);

}  // namespace posewire
