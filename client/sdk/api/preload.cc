#include "posewire/preload.h"

#include <utility>

#include "common/preload.h"
#include "core/base/status.h"

namespace posewire {

absl::StatusOr<std::vector<v1::GraphInfo>> Preload(Client& client,
                                                   const std::filesystem::path& directory) {
  std::vector<v1::GraphInfo> graphs;
  const auto take_rig = [&](const v1::CreateRigRequest& request) {
    return client.UploadRig(request).status();
  };
  const auto take_graph = [&](const v1::CreateGraphRequest& request) -> absl::Status {
    POSEWIRE_ASSIGN_OR_RETURN(v1::GraphInfo graph, client.UploadGraph(request));
    graphs.push_back(std::move(graph));
    return absl::OkStatus();
  };
  POSEWIRE_RETURN_IF_ERROR(ReadPreload(directory, take_rig, take_graph));
  return graphs;
}

}  // namespace posewire
