#include "engine/archive/sources.h"

#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {
namespace {

absl::Status NotInside(const std::string& noun, const std::string& id) {
  return Failure(Reason::kFileDamaged, "", "the file does not hold " + noun + " " + Quoted(id));
}

}  // namespace

void SourcePacker::Pack(const GraphHandle& graph, storage::v1::Sources* sources) {
  if (!ids_.insert(graph->id()).second) return;
  const GraphSource& source = SourceOf(graph);
  if (ids_.insert(source.rig->id()).second) sources->add_rigs(source.rig->bytes);
  storage::v1::Sources::Graph* entry = sources->add_graphs();
  entry->set_rig(source.rig->id());
  entry->set_data(source.bytes);
}

absl::Status UnpackedSources::Unpack(const storage::v1::Sources& sources) {
  for (int i = 0; i < sources.rigs_size(); ++i) {
    const absl::StatusOr<RigHandle> rig = library_->ShareRig(sources.rigs(i));
    POSEWIRE_RETURN_IF_ERROR(Within(ItemPath("sources.rigs", i), rig.status()));
    rigs_[(*rig)->id()] = *rig;
  }
  for (int i = 0; i < sources.graphs_size(); ++i) {
    const auto rig = rigs_.find(sources.graphs(i).rig());
    if (rig == rigs_.end()) return NotInside("rig", sources.graphs(i).rig());
    const auto graph = library_->ShareGraph(sources.graphs(i).data(), rig->second);
    POSEWIRE_RETURN_IF_ERROR(Within(ItemPath("sources.graphs", i), graph.status()));
    graphs_[(*graph)->id()] = *graph;
  }
  return absl::OkStatus();
}

absl::StatusOr<GraphHandle> UnpackedSources::Find(const std::string& id) const {
  const auto graph = graphs_.find(id);
  if (graph == graphs_.end()) return NotInside("graph", id);
  return graph->second;
}

}  // namespace posewire
