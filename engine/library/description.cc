#include "engine/library/description.h"

#include "core/messages/session/inspection.h"

namespace posewire {

v1::RigInfo DescribeListedRig(const Listing& listing, const std::string& id) {
  const Catalog::Entry& entry = listing.rigs.entries().at(id);
  v1::RigInfo info;
  info.set_id(id);
  for (const std::string& name : entry.names) info.add_names(name);
  info.set_size(entry.facts.size);
  info.set_bone_count(entry.facts.bone_count);
  info.set_clip_count(entry.facts.clip_count);
  return info;
}

v1::GraphInfo DescribeListedGraph(const Listing& listing, const std::string& id) {
  const Catalog::Entry& entry = listing.graphs.entries().at(id);
  v1::GraphInfo info;
  info.set_id(id);
  for (const std::string& name : entry.names) info.add_names(name);
  info.set_size(entry.facts.size);
  *info.mutable_rig() = DescribeListedRig(listing, entry.facts.rig);
  return info;
}

v1::RigInfo DescribeRig(const Listing& listing, const RigSource& rig) {
  v1::RigInfo info = rig.info;
  for (const std::string& name : listing.rigs.NamesOf(rig.id())) info.add_names(name);
  return info;
}

v1::GraphInfo DescribeGraph(const Listing& listing, const GraphHandle& graph) {
  v1::GraphInfo info;
  info.set_id(graph->id());
  for (const std::string& name : listing.graphs.NamesOf(graph->id())) info.add_names(name);
  info.set_size(SourceOf(graph).bytes.size());
  *info.mutable_rig() = DescribeRig(listing, *SourceOf(graph).rig);
  *info.mutable_outline() = OutlineOf(*graph);
  for (const auto& [field, message] : graph->warnings) {
    v1::Problem& warning = *info.add_warnings();
    warning.set_field(field);
    warning.set_message(message);
  }
  return info;
}

}  // namespace posewire
