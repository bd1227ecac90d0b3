// The rigs and graphs that an engine holds, and the API's calls on them.
#pragma once

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "engine/library/asset_cache.h"
#include "engine/library/persistence.h"
#include "engine/library/source.h"
#include "posewire/v1/library.pb.h"

namespace posewire {

// Thread-safe. Loading and compiling hold no lock, so they keep nobody waiting.
//
// A change returns only once it is persisted, and a read sees the changes made elsewhere. While the
// persistence fails, so do changes and lists; one rig or graph is found as it was last seen.
class Library {
 public:
  struct Usage {
    size_t rigs = 0;
    size_t graphs = 0;
    // These also count what only sessions still hold.
    size_t rig_bytes = 0;
    size_t graph_bytes = 0;
  };

  // Keeps nothing beyond its own life.
  explicit Library(const Quota& quota = {}) : persistence_(in_memory_), cache_(in_memory_, quota) {}
  // `persistence` must outlive it.
  Library(LibraryPersistence& persistence, const Quota& quota)
      : persistence_(persistence), cache_(persistence, quota) {}

  absl::StatusOr<v1::RigInfo> CreateRig(const v1::CreateRigRequest& request);
  // `bytes` are all the chunks together; the request's own is ignored.
  absl::StatusOr<v1::RigInfo> UploadRig(const v1::UploadRigRequest& request, std::string bytes);
  absl::StatusOr<v1::RigInfo> GetRig(const v1::GetRigRequest& request) const;
  absl::StatusOr<v1::ListRigsResponse> ListRigs(const v1::ListRigsRequest& request) const;
  absl::StatusOr<v1::NameRigResponse> NameRig(const v1::NameRigRequest& request);
  absl::StatusOr<v1::DeleteRigResponse> DeleteRig(const v1::DeleteRigRequest& request);

  absl::StatusOr<v1::GraphInfo> CreateGraph(const v1::CreateGraphRequest& request);
  absl::StatusOr<v1::GraphInfo> UploadGraph(const v1::UploadGraphRequest& request,
                                            std::string bytes);
  absl::StatusOr<v1::GraphInfo> GetGraph(const v1::GetGraphRequest& request) const;
  absl::StatusOr<v1::ListGraphsResponse> ListGraphs(const v1::ListGraphsRequest& request) const;
  absl::StatusOr<v1::NameGraphResponse> NameGraph(const v1::NameGraphRequest& request);
  absl::StatusOr<v1::DeleteGraphResponse> DeleteGraph(const v1::DeleteGraphRequest& request);

  // A listed graph by id or name, or by id any that is still in use or that a checkpoint needs.
  absl::StatusOr<GraphHandle> FindLatestGraph(const std::string& reference) const;
  // The same for steps: it asks the persistence only for what it does not have, so a name that has
  // just been moved elsewhere may give the earlier graph.
  absl::StatusOr<GraphHandle> FindGraph(const std::string& reference) const;

  // Loads without listing. While a graph is in use, its bytes always give the same object.
  absl::StatusOr<RigHandle> ShareRig(std::string bytes) const;
  absl::StatusOr<GraphHandle> ShareGraph(std::string bytes, RigHandle rig);

  Usage Measure() const;

  AssetCache& cache() { return cache_; }

 private:
  absl::StatusOr<ListingHandle> Edit(const ListingEdit& edit,
                                     std::span<const Content> contents = {});
  absl::StatusOr<std::string> LatestId(const Catalog Listing::* catalog,
                                       const std::string& reference) const;
  absl::StatusOr<RigHandle> LatestRig(const std::string& reference) const;
  absl::StatusOr<ListingHandle> LatestListing() const;

  InMemoryListing in_memory_;
  LibraryPersistence& persistence_;
  mutable AssetCache cache_;
};

}  // namespace posewire
