#include "client/scenario/temporary_resources.h"

#include <random>

#include "absl/strings/str_format.h"

namespace posewire {

TemporaryResources::TemporaryResources(Client* client, const std::string& purpose)
    : client_(*client) {
  std::random_device random;
  prefix_ = absl::StrFormat("%s-%08x%08x", purpose, random(), random());
}

TemporaryResources::~TemporaryResources() {
  // Failures change nothing that the caller could act on. One wait for a dead server is enough.
  bool reachable = true;
  const auto note = [&](const absl::Status& status) { reachable = !absl::IsUnavailable(status); };
  for (const std::string& name : sessions_) {
    v1::DeleteSessionRequest request;
    request.set_session(name);
    if (reachable) note(client_.DeleteSession(request));
  }
  for (const std::string& name : recordings_) {
    v1::DeleteRecordingRequest request;
    request.set_recording(name);
    if (reachable) note(client_.DeleteRecording(request));
  }
  for (const std::string& name : graphs_) {
    v1::NameGraphRequest request;
    request.set_name(name);
    request.set_remove(true);
    if (reachable) note(client_.NameGraph(request));
  }
  for (const std::string& name : rigs_) {
    v1::NameRigRequest request;
    request.set_name(name);
    request.set_remove(true);
    if (reachable) note(client_.NameRig(request));
  }
}

const std::string& TemporaryResources::NewName(std::vector<std::string>* list) const {
  return list->emplace_back(prefix_ + "-" + std::to_string(list->size()));
}

absl::StatusOr<v1::RigInfo> TemporaryResources::UploadRig(v1::Rig rig,
                                                          const TransferProgress& progress) {
  v1::CreateRigRequest request;
  request.set_name(NewName(&rigs_));
  request.set_temporary(true);
  *request.mutable_rig() = std::move(rig);
  return client_.UploadRig(request, progress);
}

absl::StatusOr<v1::GraphInfo> TemporaryResources::UploadGraph(const std::string& rig_id,
                                                              const v1::Graph& graph) {
  v1::CreateGraphRequest request;
  request.set_name(NewName(&graphs_));
  request.set_temporary(true);
  request.set_rig(rig_id);
  *request.mutable_graph() = graph;
  return client_.UploadGraph(request);
}

absl::StatusOr<v1::SessionInfo> TemporaryResources::CreateSession(const std::string& graph_id,
                                                                  const v1::SessionOptions& options,
                                                                  bool record) {
  v1::CreateSessionRequest request;
  request.set_name(NewName(&sessions_));
  request.set_graph(graph_id);
  *request.mutable_options() = options;
  if (record) request.set_recording(NewName(&recordings_));
  return client_.CreateSession(request);
}

}  // namespace posewire
