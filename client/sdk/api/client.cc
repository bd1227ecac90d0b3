// What a Client does in the calls that it does not override.

#include "posewire/client.h"

#include "core/base/status.h"

namespace posewire {
namespace {

absl::Status Unimplemented(const std::string& call) {
  return FromError(ToError(absl::UnimplementedError("this client does not implement " + call)));
}

class UnimplementedWatch final : public WatchStream {
 public:
  absl::StatusOr<bool> Next(v1::WatchResponse* /*update*/) override {
    return Unimplemented("Watch");
  }
  void Cancel() override {}
};

}  // namespace

absl::Status Client::CheckHealth() { return Unimplemented("CheckHealth"); }

absl::StatusOr<v1::ServerInfo> Client::GetServerInfo() { return Unimplemented("GetServerInfo"); }

absl::StatusOr<v1::WatchToken> Client::CreateWatchToken(
    const v1::CreateWatchTokenRequest& /*request*/) {
  return Unimplemented("CreateWatchToken");
}

absl::StatusOr<v1::RigInfo> Client::UploadRig(const v1::CreateRigRequest& /*request*/,
                                              const TransferProgress& /*progress*/) {
  return Unimplemented("UploadRig");
}

absl::StatusOr<v1::RigInfo> Client::GetRig(const v1::GetRigRequest& /*request*/) {
  return Unimplemented("GetRig");
}

absl::StatusOr<v1::ListRigsResponse> Client::ListRigs(const v1::ListRigsRequest& /*request*/) {
  return Unimplemented("ListRigs");
}

absl::Status Client::NameRig(const v1::NameRigRequest& /*request*/) {
  return Unimplemented("NameRig");
}

absl::Status Client::DeleteRig(const v1::DeleteRigRequest& /*request*/) {
  return Unimplemented("DeleteRig");
}

absl::StatusOr<v1::GraphInfo> Client::UploadGraph(const v1::CreateGraphRequest& /*request*/) {
  return Unimplemented("UploadGraph");
}

absl::StatusOr<v1::GraphInfo> Client::GetGraph(const v1::GetGraphRequest& /*request*/) {
  return Unimplemented("GetGraph");
}

absl::StatusOr<v1::ListGraphsResponse> Client::ListGraphs(
    const v1::ListGraphsRequest& /*request*/) {
  return Unimplemented("ListGraphs");
}

absl::Status Client::NameGraph(const v1::NameGraphRequest& /*request*/) {
  return Unimplemented("NameGraph");
}

absl::Status Client::DeleteGraph(const v1::DeleteGraphRequest& /*request*/) {
  return Unimplemented("DeleteGraph");
}

absl::StatusOr<v1::SessionInfo> Client::CreateSession(const v1::CreateSessionRequest& /*request*/) {
  return Unimplemented("CreateSession");
}

absl::StatusOr<v1::SessionInfo> Client::GetSession(const v1::GetSessionRequest& /*request*/) {
  return Unimplemented("GetSession");
}

absl::StatusOr<v1::ListSessionsResponse> Client::ListSessions(
    const v1::ListSessionsRequest& /*request*/) {
  return Unimplemented("ListSessions");
}

absl::Status Client::DeleteSession(const v1::DeleteSessionRequest& /*request*/) {
  return Unimplemented("DeleteSession");
}

absl::StatusOr<v1::CheckpointSessionResponse> Client::CheckpointSession(
    const v1::CheckpointSessionRequest& /*request*/) {
  return Unimplemented("CheckpointSession");
}

absl::Status Client::ReleaseSession(const v1::ReleaseSessionRequest& /*request*/) {
  return Unimplemented("ReleaseSession");
}

absl::Status Client::Step(const v1::StepRequest& /*request*/, v1::StepResponse* /*reply*/) {
  return Unimplemented("Step");
}

absl::Status Client::StepBatch(const v1::StepBatchRequest& /*request*/,
                               v1::StepBatchResponse* /*reply*/) {
  return Unimplemented("StepBatch");
}

absl::StatusOr<v1::QueryResponse> Client::Query(const v1::QueryRequest& /*request*/) {
  return Unimplemented("Query");
}

absl::StatusOr<v1::Inspection> Client::Inspect(const v1::InspectRequest& /*request*/) {
  return Unimplemented("Inspect");
}

absl::StatusOr<v1::SessionInfo> Client::SetClock(const v1::SetClockRequest& /*request*/) {
  return Unimplemented("SetClock");
}

absl::StatusOr<v1::QueueCommandsResponse> Client::QueueCommands(
    const v1::QueueCommandsRequest& /*request*/) {
  return Unimplemented("QueueCommands");
}

std::unique_ptr<WatchStream> Client::Watch(const v1::WatchRequest& /*request*/) {
  return std::make_unique<UnimplementedWatch>();
}

absl::Status Client::ChangeWatch(const v1::ChangeWatchRequest& /*request*/) {
  return Unimplemented("ChangeWatch");
}

absl::StatusOr<std::string> Client::SaveSnapshot(const v1::SaveSnapshotRequest& /*request*/) {
  return Unimplemented("SaveSnapshot");
}

absl::StatusOr<v1::SessionInfo> Client::RestoreSnapshot(
    const v1::RestoreSnapshotRequest& /*request*/, std::string_view /*snapshot*/) {
  return Unimplemented("RestoreSnapshot");
}

absl::StatusOr<v1::RecordingInfo> Client::StartRecording(
    const v1::StartRecordingRequest& /*request*/) {
  return Unimplemented("StartRecording");
}

absl::StatusOr<v1::RecordingInfo> Client::StopRecording(
    const v1::StopRecordingRequest& /*request*/) {
  return Unimplemented("StopRecording");
}

absl::StatusOr<v1::ListRecordingsResponse> Client::ListRecordings(
    const v1::ListRecordingsRequest& /*request*/) {
  return Unimplemented("ListRecordings");
}

absl::Status Client::DownloadRecording(const v1::DownloadRecordingRequest& /*request*/,
                                       const ChunkSink& /*sink*/) {
  return Unimplemented("DownloadRecording");
}

absl::Status Client::DeleteRecording(const v1::DeleteRecordingRequest& /*request*/) {
  return Unimplemented("DeleteRecording");
}

}  // namespace posewire
