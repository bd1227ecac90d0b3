// The rigs and graphs that an engine holds, and the API's calls on them.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "posewire/v1/library.pb.h"
#include "server/library/source.h"

namespace posewire {

class Store;

// Thread-safe. Loading and compiling hold no lock, so they keep nobody waiting.
//
// With a store, a change returns only once it is stored, and a read sees every server's changes.
// While the store fails, so do changes and lists; one rig or graph is found as it was last seen.
class Library {
 public:
  struct Usage {
    size_t rigs = 0;
    size_t graphs = 0;
    // These also count what only sessions still hold.
    size_t rig_bytes = 0;
    size_t graph_bytes = 0;
  };

  Library() : Library(nullptr) {}
  // `store` may be null; otherwise it outlives the library.
  explicit Library(Store* store, const Quota& quota = {});
  ~Library();
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;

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
  // The same for steps: it asks the store only for what it does not have, so a name that another
  // server has just moved may give the earlier graph.
  absl::StatusOr<GraphHandle> FindGraph(const std::string& reference) const;

  // Loads without listing. While a graph is in use, its bytes always give the same object.
  absl::StatusOr<RigHandle> ShareRig(std::string bytes) const;
  absl::StatusOr<GraphHandle> ShareGraph(std::string bytes, RigHandle rig);

  Usage Measure() const;

 private:
  struct Parts;

  std::unique_ptr<Parts> parts_;
};

}  // namespace posewire
