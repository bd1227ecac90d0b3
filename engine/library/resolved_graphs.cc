#include "engine/library/resolved_graphs.h"

#include <utility>

#include "core/base/status.h"

namespace posewire {

absl::StatusOr<GraphHandle> ResolvedGraphs::operator()(const std::string& reference) const {
  POSEWIRE_ASSIGN_OR_RETURN(GraphHandle graph, library_->FindGraph(reference));
  return by_reference_.emplace(reference, std::move(graph)).first->second;
}

void ResolvedGraphs::NameById(v1::Command* command) const {
  const std::string& reference =
      command->has_spawn() ? command->spawn().graph() : command->swap_graph().graph();
  if (reference.empty()) return;
  const auto met = by_reference_.find(reference);
  if (met == by_reference_.end()) return;
  if (command->has_spawn()) {
    command->mutable_spawn()->set_graph(met->second->id());
  } else {
    command->mutable_swap_graph()->set_graph(met->second->id());
  }
}

}  // namespace posewire
