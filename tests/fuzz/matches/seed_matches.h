// Sound rigs, graphs and steps, for the targets that run the engine.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "posewire/v1/graph.pb.h"
#include "posewire/v1/rig.pb.h"
#include "posewire/v1/session.pb.h"

namespace posewire::fuzz {

struct SeedMatch {
  v1::Rig rig;
  // `main` and `other`.
  std::map<std::string, v1::Graph> graphs;
  std::string main_yaml;
  // With every kind of query, and for a session with rollback.
  std::vector<v1::StepRequest> steps;
};

// One for each kind of node. `kSmall` rigs are for inputs that are compiled anew at every run.
enum class RigSize { kSmall, kAny };
std::vector<SeedMatch> SeedMatches(RigSize size);

}  // namespace posewire::fuzz
