// The rigs and graphs that an engine holds, and the API's calls on them.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "absl/status/statusor.h"
#include "posewire/v1/library.pb.h"
#include "server/library/catalog.h"
#include "server/library/source.h"

namespace posewire {

// Thread-safe. Loading and compiling hold no lock, so they keep nobody waiting.
class Library {
 public:
  struct Usage {
    size_t rigs = 0;
    size_t graphs = 0;
    // These also count what only sessions still hold.
    size_t rig_bytes = 0;
    size_t graph_bytes = 0;
  };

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

  // A listed graph by id or name, or by id any that is still in use.
  absl::StatusOr<GraphHandle> FindGraph(const std::string& reference) const;

  // Loads without listing. While a graph is in use, its bytes always give the same object.
  absl::StatusOr<RigHandle> ShareRig(std::string bytes) const;
  absl::StatusOr<GraphHandle> ShareGraph(std::string bytes, RigHandle rig);

  Usage Measure() const;

 private:
  enum class Detail : uint8_t { kBrief, kFull };

  // These need `mutex_` held.
  void SweepTemporaries();
  GraphHandle GraphInUse(const std::string& id) const;
  v1::RigInfo Describe(const RigSource& rig, Detail detail) const;
  v1::GraphInfo Describe(const GraphHandle& graph, Detail detail) const;

  mutable std::mutex mutex_;
  Catalog<RigHandle> rigs_{"rig"};
  Catalog<GraphHandle> graphs_{"graph"};
  std::map<std::string, std::weak_ptr<const CompiledGraph>> in_use_;
};

}  // namespace posewire
