// Binds the functions of expressions that read a character's state.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/compiler/graph/problems.h"

namespace posewire {

// Where an expression stands.
struct ProbeSite {
  std::string field;
  int machine = kNone;  // The one that a call without an argument means.
};

class ProbeLinker {
 public:
  ProbeLinker(CompiledGraph& graph, Problems& problems) : graph_(graph), problems_(problems) {}

  static std::span<const std::string> Names();

  // Notes a call, whose arguments may name what is not built yet, and returns its number.
  absl::StatusOr<uint32_t> Add(const ProbeSite& site, std::string_view function,
                               std::span<const std::string> arguments);

  // Once nodes, montages and curves all have their names: fills the graph's probes.
  void Link();

 private:
  struct PendingProbe {
    std::string field;
    std::string function;
    std::vector<std::string> arguments;
    int machine = kNone;
  };

  std::optional<ProbeCall> LinkProbe(const PendingProbe& probe);
  std::optional<ProbeCall> LinkNodeProbe(const PendingProbe& probe);

  CompiledGraph& graph_;
  Problems& problems_;
  std::vector<PendingProbe> pending_;  // As the graph's probes.
};

}  // namespace posewire
