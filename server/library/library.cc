#include "server/library/library.h"

#include <set>
#include <utility>
#include <vector>

#include "server/library/naming.h"
#include "server/library/paging.h"

namespace posewire {
namespace {

absl::Status CheckUploadName(const std::string& name, bool temporary) {
  if (!name.empty()) return CheckContentName("name", name);
  return temporary ? InvalidField("name", "is needed for a temporary upload") : absl::OkStatus();
}

template <typename Handle>
absl::Status MoveName(Catalog<Handle>& catalog, const std::string& name,
                      const std::string& reference) {
  POSEWIRE_RETURN_IF_ERROR(CheckContentName("name", name));
  POSEWIRE_ASSIGN_OR_RETURN(const Handle item, catalog.Find(reference.empty() ? name : reference));
  if (reference.empty()) {
    catalog.RemoveName(name);
  } else {
    catalog.Put(item, name, /*temporary=*/true);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::RigInfo> Library::CreateRig(const v1::CreateRigRequest& request) {
  v1::UploadRigRequest upload;
  upload.set_name(request.name());
  upload.set_temporary(request.temporary());
  return UploadRig(upload, request.rig().SerializeAsString());
}

absl::StatusOr<v1::RigInfo> Library::UploadRig(const v1::UploadRigRequest& request,
                                               std::string bytes) {
  POSEWIRE_RETURN_IF_ERROR(CheckUploadName(request.name(), request.temporary()));
  POSEWIRE_ASSIGN_OR_RETURN(const RigHandle rig, ShareRig(std::move(bytes)));
  const std::lock_guard lock(mutex_);
  rigs_.Put(rig, request.name(), request.temporary());
  SweepTemporaries();
  return Describe(*rig, Detail::kFull);
}

absl::StatusOr<v1::RigInfo> Library::GetRig(const v1::GetRigRequest& request) const {
  std::unique_lock lock(mutex_);
  POSEWIRE_ASSIGN_OR_RETURN(const RigHandle rig, rigs_.Find(request.rig()));
  v1::RigInfo info = Describe(*rig, Detail::kFull);
  lock.unlock();
  if (request.want_source()) info.mutable_source()->ParseFromString(rig->bytes);
  return info;
}

absl::StatusOr<v1::ListRigsResponse> Library::ListRigs(const v1::ListRigsRequest& request) const {
  const std::lock_guard lock(mutex_);
  v1::ListRigsResponse page;
  POSEWIRE_RETURN_IF_ERROR(
      FillPage(rigs_.entries(), request, &page, [&](const std::string&, const auto& entry) {
        *page.add_rigs() = Describe(*entry.item, Detail::kBrief);
      }));
  return page;
}

absl::StatusOr<v1::NameRigResponse> Library::NameRig(const v1::NameRigRequest& request) {
  const std::lock_guard lock(mutex_);
  POSEWIRE_RETURN_IF_ERROR(MoveName(rigs_, request.name(), request.rig()));
  SweepTemporaries();
  return v1::NameRigResponse();
}

absl::StatusOr<v1::DeleteRigResponse> Library::DeleteRig(const v1::DeleteRigRequest& request) {
  RigHandle rig;  // Freed after the lock is released.
  const std::lock_guard lock(mutex_);
  POSEWIRE_ASSIGN_OR_RETURN(rig, rigs_.Find(request.rig()));
  for (const auto& [id, graph] : graphs_.entries()) {
    if (graph.item->rig().id() != rig->id()) continue;
    return Failure(absl::StatusCode::kFailedPrecondition, "RIG_IN_USE", "rig",
                   "graph " + Quoted(graph.names.empty() ? id : *graph.names.begin()) +
                       " uses this rig; delete the graph first");
  }
  rigs_.Remove(rig->id());
  return v1::DeleteRigResponse();
}

absl::StatusOr<v1::GraphInfo> Library::CreateGraph(const v1::CreateGraphRequest& request) {
  v1::UploadGraphRequest upload;
  upload.set_name(request.name());
  upload.set_temporary(request.temporary());
  upload.set_rig(request.rig());
  return UploadGraph(upload, request.graph().SerializeAsString());
}

absl::StatusOr<v1::GraphInfo> Library::UploadGraph(const v1::UploadGraphRequest& request,
                                                   std::string bytes) {
  POSEWIRE_RETURN_IF_ERROR(CheckUploadName(request.name(), request.temporary()));
  std::unique_lock lock(mutex_);
  POSEWIRE_ASSIGN_OR_RETURN(const RigHandle rig, rigs_.Find(request.rig()));
  lock.unlock();
  POSEWIRE_ASSIGN_OR_RETURN(const GraphHandle graph, ShareGraph(std::move(bytes), rig));
  lock.lock();
  // The rig may have been deleted meanwhile.
  POSEWIRE_RETURN_IF_ERROR(rigs_.Find(rig->id()).status());
  graphs_.Put(graph, request.name(), request.temporary());
  SweepTemporaries();
  return Describe(graph, Detail::kFull);
}

absl::StatusOr<v1::GraphInfo> Library::GetGraph(const v1::GetGraphRequest& request) const {
  POSEWIRE_ASSIGN_OR_RETURN(const GraphHandle graph, FindGraph(request.graph()));
  std::unique_lock lock(mutex_);
  v1::GraphInfo info = Describe(graph, Detail::kFull);
  lock.unlock();
  if (request.want_source()) info.mutable_source()->ParseFromString(SourceOf(graph).bytes);
  return info;
}

absl::StatusOr<v1::ListGraphsResponse> Library::ListGraphs(
    const v1::ListGraphsRequest& request) const {
  const std::lock_guard lock(mutex_);
  v1::ListGraphsResponse page;
  POSEWIRE_RETURN_IF_ERROR(
      FillPage(graphs_.entries(), request, &page, [&](const std::string&, const auto& entry) {
        *page.add_graphs() = Describe(entry.item, Detail::kBrief);
      }));
  return page;
}

absl::StatusOr<v1::NameGraphResponse> Library::NameGraph(const v1::NameGraphRequest& request) {
  const std::lock_guard lock(mutex_);
  POSEWIRE_RETURN_IF_ERROR(MoveName(graphs_, request.name(), request.graph()));
  SweepTemporaries();
  return v1::NameGraphResponse();
}

absl::StatusOr<v1::DeleteGraphResponse> Library::DeleteGraph(
    const v1::DeleteGraphRequest& request) {
  GraphHandle graph;  // Freed after the lock is released.
  const std::lock_guard lock(mutex_);
  POSEWIRE_ASSIGN_OR_RETURN(graph, graphs_.Find(request.graph()));
  graphs_.Remove(graph->id());
  SweepTemporaries();
  return v1::DeleteGraphResponse();
}

absl::StatusOr<GraphHandle> Library::FindGraph(const std::string& reference) const {
  const std::lock_guard lock(mutex_);
  if (GraphHandle graph = GraphInUse(reference)) return graph;
  return graphs_.Find(reference);
}

absl::StatusOr<RigHandle> Library::ShareRig(std::string bytes) const {
  std::string id = RigId(bytes);
  {
    const std::lock_guard lock(mutex_);
    if (RigHandle rig = rigs_.Get(id)) return rig;
    for (const auto& entry : in_use_) {
      const GraphHandle graph = entry.second.lock();
      if (graph && graph->rig().id() == id) return SourceOf(graph).rig;
    }
  }
  return LoadRig(std::move(bytes), std::move(id));
}

absl::StatusOr<GraphHandle> Library::ShareGraph(std::string bytes, RigHandle rig) {
  const std::string id = GraphId(rig->id(), bytes);
  {
    const std::lock_guard lock(mutex_);
    if (GraphHandle known = GraphInUse(id)) return known;
  }
  POSEWIRE_ASSIGN_OR_RETURN(GraphHandle graph, LoadGraph(std::move(bytes), std::move(rig)));
  const std::lock_guard lock(mutex_);
  if (GraphHandle quicker = GraphInUse(id)) return quicker;
  std::erase_if(in_use_, [](const auto& entry) { return entry.second.expired(); });
  in_use_[id] = graph;
  return graph;
}

Library::Usage Library::Measure() const {
  Usage usage;
  std::vector<GraphHandle> graphs;
  std::set<RigHandle> rigs;
  {
    const std::lock_guard lock(mutex_);
    usage.rigs = rigs_.entries().size();
    usage.graphs = graphs_.entries().size();
    for (const auto& [id, entry] : rigs_.entries()) rigs.insert(entry.item);
    for (const auto& entry : in_use_) {
      if (GraphHandle graph = entry.second.lock()) graphs.push_back(std::move(graph));
    }
  }
  for (const GraphHandle& graph : graphs) {
    usage.graph_bytes += graph->MemoryBytes() + SourceOf(graph).bytes.size();
    rigs.insert(SourceOf(graph).rig);
  }
  for (const RigHandle& rig : rigs) usage.rig_bytes += rig->rig->MemoryBytes() + rig->bytes.size();
  return usage;
}

void Library::SweepTemporaries() {
  graphs_.Sweep({});
  std::set<std::string> rigs_in_use;
  for (const auto& entry : graphs_.entries()) rigs_in_use.insert(entry.second.item->rig().id());
  rigs_.Sweep(rigs_in_use);
}

GraphHandle Library::GraphInUse(const std::string& id) const {
  const auto entry = in_use_.find(id);
  return entry == in_use_.end() ? nullptr : entry->second.lock();
}

v1::RigInfo Library::Describe(const RigSource& rig, Detail detail) const {
  v1::RigInfo info;
  if (detail == Detail::kFull) {
    info = rig.info;
  } else {
    info.set_id(rig.id());
    info.set_size(rig.info.size());
    info.set_bone_count(rig.info.bone_count());
    info.set_clip_count(rig.info.clip_count());
  }
  for (const std::string& name : rigs_.NamesOf(rig.id())) info.add_names(name);
  return info;
}

v1::GraphInfo Library::Describe(const GraphHandle& graph, Detail detail) const {
  v1::GraphInfo info;
  info.set_id(graph->id());
  info.set_size(SourceOf(graph).bytes.size());
  for (const std::string& name : graphs_.NamesOf(graph->id())) info.add_names(name);
  *info.mutable_rig() = Describe(*SourceOf(graph).rig, detail);
  if (detail == Detail::kFull) {
    *info.mutable_outline() = graph->outline();
    info.mutable_warnings()->Add(graph->warnings().begin(), graph->warnings().end());
  }
  return info;
}

}  // namespace posewire
