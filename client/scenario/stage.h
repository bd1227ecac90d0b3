// Bringing a scenario's rigs and graphs into an engine.
#pragma once

#include <functional>
#include <vector>

#include "client/scenario/file/scenario_file.h"
#include "client/scenario/temporary_resources.h"

namespace posewire {

struct StageObserver {
  // Told of each rig once it is imported, for its warnings and notes. Either may be null.
  std::function<void(const ImportedRig&)> on_import;
  TransferProgress on_upload;
};

struct Staged {
  // In the order of the scenario's graphs. Complete only if there are no errors.
  std::vector<v1::GraphInfo> graphs;
  // Those of the text, of the assets and of the compiler together.
  std::vector<text::Diagnostic> errors;
  std::vector<text::Diagnostic> warnings;
};

// Imports, uploads and compiles everything, going on past faults so as to find them all. Fails only
// for what is no file's fault, such as a server that is down.
absl::StatusOr<Staged> Stage(const ScenarioFile& file, TemporaryResources* resources,
                             const StageObserver& observer);

// Whether a refusal is of what a file says: a fault in it, or a field that passes a limit.
bool IsFilesFault(const absl::Status& status);

// The compiler's warnings, at their places in the file.
std::vector<text::Diagnostic> LocateWarnings(const GraphFile& graph, const v1::GraphInfo& compiled);

}  // namespace posewire
