#include "engine/library/library.h"

#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "common/naming.h"
#include "core/base/names.h"
#include "core/runtime/bundle/bundle.h"
#include "engine/library/description.h"
#include "engine/library/paging.h"

namespace posewire {
namespace {

absl::Status CheckUploadName(const std::string& name, bool temporary) {
  if (!name.empty()) return CheckContentName("name", name);
  return temporary ? InvalidField("name", "is needed for a temporary upload") : absl::OkStatus();
}

// `reference` is the value of the request's `field`.
template <typename Request>
absl::Status MoveName(Catalog& catalog, const Request& request, std::string_view field,
                      const std::string& reference) {
  const std::string& name = request.name();
  POSEWIRE_RETURN_IF_ERROR(CheckContentName("name", name));
  if (request.remove() != reference.empty()) {
    return InvalidField(
        field, request.remove() ? "cannot go with `remove`" : "is needed, unless `remove` is set");
  }
  POSEWIRE_ASSIGN_OR_RETURN(const auto id, catalog.Find(request.remove() ? name : reference));
  if (request.remove()) {
    catalog.RemoveName(name);
  } else {
    catalog.SetName(name, id);
  }
  return absl::OkStatus();
}

absl::Status RemoveUnusedRig(Listing& listing, const std::string& reference) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::string rig, listing.rigs.Find(reference));
  if (const std::string* graph = listing.graphs.AnyOfRig(rig)) {
    const std::set<std::string> names = listing.graphs.NamesOf(*graph);
    return Failure(Reason::kRigInUse, "rig",
                   "graph " + Quoted(names.empty() ? *graph : *names.begin()) +
                       " uses this rig; delete the graph first");
  }
  listing.rigs.Remove(rig);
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
  const auto add = [&](Listing& listing) {
    listing.rigs.Put(rig->id(), {rig->info.size(), rig->info.bone_count(), rig->info.clip_count()},
                     request.temporary());
    listing.rigs.SetName(request.name(), rig->id());
    return absl::OkStatus();
  };
  const Content content = ContentOf(rig);
  POSEWIRE_ASSIGN_OR_RETURN(const ListingHandle listing, Edit(add, {&content, 1}));
  return DescribeRig(*listing, *rig);
}

absl::StatusOr<v1::RigInfo> Library::GetRig(const v1::GetRigRequest& request) const {
  POSEWIRE_ASSIGN_OR_RETURN(const RigHandle rig, LatestRig(request.rig()));
  v1::RigInfo info = DescribeRig(*persistence_.Known(), *rig);
  if (request.want_source()) std::ignore = info.mutable_source()->ParseFromString(rig->bytes);
  return info;
}

absl::StatusOr<v1::ListRigsResponse> Library::ListRigs(const v1::ListRigsRequest& request) const {
  POSEWIRE_ASSIGN_OR_RETURN(const ListingHandle listing, LatestListing());
  v1::ListRigsResponse page;
  POSEWIRE_RETURN_IF_ERROR(
      FillPage(listing->rigs.entries(), request, &page, [&](const std::string& id, const auto&) {
        *page.add_rigs() = DescribeListedRig(*listing, id);
      }));
  return page;
}

absl::StatusOr<v1::NameRigResponse> Library::NameRig(const v1::NameRigRequest& request) {
  const auto move = [&](Listing& listing) {
    return MoveName(listing.rigs, request, "rig", request.rig());
  };
  POSEWIRE_RETURN_IF_ERROR(Edit(move).status());
  return v1::NameRigResponse();
}

absl::StatusOr<v1::DeleteRigResponse> Library::DeleteRig(const v1::DeleteRigRequest& request) {
  const auto remove = [&](Listing& listing) { return RemoveUnusedRig(listing, request.rig()); };
  POSEWIRE_RETURN_IF_ERROR(Edit(remove).status());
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
  POSEWIRE_ASSIGN_OR_RETURN(const RigHandle rig, LatestRig(request.rig()));
  POSEWIRE_ASSIGN_OR_RETURN(const GraphHandle graph, ShareGraph(std::move(bytes), rig));
  const auto add = [&](Listing& listing) {
    // The rig may have been deleted meanwhile.
    POSEWIRE_RETURN_IF_ERROR(listing.rigs.Find(rig->id()).status());
    listing.graphs.Put(graph->id(), {.size = SourceOf(graph).bytes.size(), .rig = rig->id()},
                       request.temporary());
    listing.graphs.SetName(request.name(), graph->id());
    return absl::OkStatus();
  };
  POSEWIRE_ASSIGN_OR_RETURN(const ListingHandle listing, Edit(add, ContentsOf(graph)));
  return DescribeGraph(*listing, graph);
}

absl::StatusOr<v1::GraphInfo> Library::GetGraph(const v1::GetGraphRequest& request) const {
  POSEWIRE_ASSIGN_OR_RETURN(const GraphHandle graph, FindLatestGraph(request.graph()));
  v1::GraphInfo info = DescribeGraph(*persistence_.Known(), graph);
  if (request.want_source()) {
    std::ignore = info.mutable_source()->ParseFromString(SourceOf(graph).bytes);
  }
  if (request.want_bundle()) info.set_bundle(WriteBundle(*graph));
  return info;
}

absl::StatusOr<v1::ListGraphsResponse> Library::ListGraphs(
    const v1::ListGraphsRequest& request) const {
  POSEWIRE_ASSIGN_OR_RETURN(const ListingHandle listing, LatestListing());
  v1::ListGraphsResponse page;
  POSEWIRE_RETURN_IF_ERROR(
      FillPage(listing->graphs.entries(), request, &page, [&](const std::string& id, const auto&) {
        *page.add_graphs() = DescribeListedGraph(*listing, id);
      }));
  return page;
}

absl::StatusOr<v1::NameGraphResponse> Library::NameGraph(const v1::NameGraphRequest& request) {
  const auto move = [&](Listing& listing) {
    return MoveName(listing.graphs, request, "graph", request.graph());
  };
  POSEWIRE_RETURN_IF_ERROR(Edit(move).status());
  return v1::NameGraphResponse();
}

absl::StatusOr<v1::DeleteGraphResponse> Library::DeleteGraph(
    const v1::DeleteGraphRequest& request) {
  const auto remove = [&](Listing& listing) {
    POSEWIRE_ASSIGN_OR_RETURN(const std::string id, listing.graphs.Find(request.graph()));
    listing.graphs.Remove(id);
    return absl::OkStatus();
  };
  POSEWIRE_RETURN_IF_ERROR(Edit(remove).status());
  return v1::DeleteGraphResponse();
}

absl::StatusOr<GraphHandle> Library::FindLatestGraph(const std::string& reference) const {
  const absl::StatusOr<std::string> id = LatestId(&Listing::graphs, reference);
  // It may have been deleted elsewhere since the cache last followed the listing.
  if (!id.ok()) cache_.RetainListed();
  if (!id.ok() && !LooksLikeId(reference)) return id.status();
  absl::StatusOr<GraphHandle> graph = cache_.FetchGraph(id.value_or(reference));
  if (!absl::IsNotFound(graph.status())) return graph;
  return id.ok() ? Listing().graphs.Find(reference).status() : id.status();
}

absl::StatusOr<GraphHandle> Library::FindGraph(const std::string& reference) const {
  const ListingHandle listing = persistence_.Known();
  const std::string* id = listing->graphs.Get(reference);
  if (GraphHandle graph = cache_.LoadedGraph(id != nullptr ? *id : reference)) return graph;
  return FindLatestGraph(reference);
}

absl::StatusOr<RigHandle> Library::ShareRig(std::string bytes) const {
  return cache_.ShareRig(std::move(bytes));
}

absl::StatusOr<GraphHandle> Library::ShareGraph(std::string bytes, RigHandle rig) {
  return cache_.ShareGraph(std::move(bytes), std::move(rig));
}

Library::Usage Library::Measure() const {
  const ListingHandle listing = persistence_.Known();
  Usage usage{.rigs = listing->rigs.entries().size(), .graphs = listing->graphs.entries().size()};
  for (const GraphHandle& graph : cache_.LoadedGraphs()) {
    usage.graph_bytes += graph->MemoryBytes() + SourceOf(graph).bytes.size();
  }
  for (const RigHandle& rig : cache_.LoadedRigs()) {
    usage.rig_bytes += rig->rig->MemoryBytes() + rig->bytes.size();
  }
  return usage;
}

absl::StatusOr<ListingHandle> Library::Edit(const ListingEdit& edit,
                                            std::span<const Content> contents) {
  absl::StatusOr<ListingHandle> listing = persistence_.Edit(edit, contents);
  cache_.RetainListed();
  return listing;
}

absl::StatusOr<std::string> Library::LatestId(const Catalog Listing::* catalog,
                                              const std::string& reference) const {
  absl::Status caught_up = persistence_.CatchUp();
  absl::StatusOr<std::string> id = ((*persistence_.Known()).*catalog).Find(reference);
  // A listing that may be out of date cannot say that something does not exist.
  if (absl::IsNotFound(id.status()) && !caught_up.ok()) return caught_up;
  return id;
}

absl::StatusOr<RigHandle> Library::LatestRig(const std::string& reference) const {
  POSEWIRE_ASSIGN_OR_RETURN(const std::string id, LatestId(&Listing::rigs, reference));
  absl::StatusOr<RigHandle> rig = cache_.FetchRig(id);
  // It has been deleted this instant.
  if (absl::IsNotFound(rig.status())) return Listing().rigs.Find(reference).status();
  return rig;
}

absl::StatusOr<ListingHandle> Library::LatestListing() const {
  // A list of what was last seen could pass for a whole one.
  POSEWIRE_RETURN_IF_ERROR(persistence_.CatchUp());
  return persistence_.Known();
}

}  // namespace posewire
