// A first graph and scenario for any rig, commented for their reader to edit.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/import.h"
#include "client/starter/plan.h"

namespace posewire {

// How the scenario names and reads its other files.
struct StarterSources {
  std::string graph;
  std::vector<std::string> assets;
  ImportOptions import;
};

struct Starter {
  StarterPlan plan;
  // YAML. Each points to its schema, in the same folder.
  std::string graph;
  std::string scenario;
};

// The graph has been compiled and the scenario's shot tried, in this process. `imported` should
// have its meshes.
absl::StatusOr<Starter> MakeStarter(const ImportedRig& imported, const StarterSources& sources);

}  // namespace posewire
