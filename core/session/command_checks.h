// The checks of commands that neither add nor remove a character, nor change its graph or its
// parameters.
#pragma once

#include "core/session/plan.h"

namespace posewire {

// Checks numbers, and resolves names in `graph` into the action. With a null
// graph, for a character that is missing, it checks only the numbers.
absl::Status CheckCharacterCommand(const v1::Command& command, const CompiledGraph* graph,
                                   Action& action);

}  // namespace posewire
