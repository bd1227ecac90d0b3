// The part of reading a scenario that concerns its steps.
#pragma once

#include "client/scenario/file/scenario_file.h"
#include "core/base/names.h"

namespace posewire {

// Fills in each step's `dt` and `repeat`, and adds to the file's errors and warnings what a session
// could not know. `graphs` are the names that commands may use.
void ReadSteps(const NameTable& graphs, ScenarioFile* file);

}  // namespace posewire
