#include <atomic>
#include <optional>
#include <utility>

#include "client/sdk/connection.h"
#include "posewire/client.h"

namespace posewire {
namespace {

using Stub = Connection::Stub;

class RemoteWatch final : public WatchStream {
 public:
  RemoteWatch(Connection& connection, const v1::WatchRequest& request)
      : connection_(connection), reader_(connection.stub().Watch(&context_, request)) {}

  ~RemoteWatch() override {
    if (end_) return;
    context_.TryCancel();
    reader_->Finish();
  }

  absl::StatusOr<bool> Next(v1::WatchResponse* update) override {
    if (!end_ && !cancelled_ && reader_->Read(update)) return true;
    if (cancelled_) return false;
    if (!end_) end_ = connection_.Explain(reader_->Finish());
    POSEWIRE_RETURN_IF_ERROR(*end_);
    return false;
  }

  void Cancel() override {
    cancelled_ = true;
    context_.TryCancel();
  }

 private:
  Connection& connection_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReader<v1::WatchResponse>> reader_;
  std::atomic<bool> cancelled_ = false;
  std::optional<absl::Status> end_;
};

class RemoteClient final : public Client {
 public:
  RemoteClient(const std::string& address, const RemoteOptions& options)
      : server_(address, options) {}

  absl::Status CheckHealth() override { return server_.CheckHealth(); }
  absl::StatusOr<v1::ServerInfo> GetServerInfo() override {
    return server_.Call(&Stub::GetServerInfo, v1::GetServerInfoRequest());
  }
  absl::StatusOr<v1::WatchToken> CreateWatchToken(
      const v1::CreateWatchTokenRequest& request) override {
    return server_.Call(&Stub::CreateWatchToken, request);
  }

  absl::StatusOr<v1::RigInfo> UploadRig(const v1::CreateRigRequest& request,
                                        const TransferProgress& progress) override {
    v1::UploadRigRequest first;
    first.set_name(request.name());
    first.set_temporary(request.temporary());
    return server_.Send(&Stub::UploadRig, first, request.rig().SerializeAsString(), progress);
  }
  absl::StatusOr<v1::RigInfo> GetRig(const v1::GetRigRequest& request) override {
    return server_.Call(&Stub::GetRig, request);
  }
  absl::StatusOr<v1::ListRigsResponse> ListRigs(const v1::ListRigsRequest& request) override {
    return server_.Call(&Stub::ListRigs, request);
  }
  absl::Status NameRig(const v1::NameRigRequest& request) override {
    return server_.Call(&Stub::NameRig, request).status();
  }
  absl::Status DeleteRig(const v1::DeleteRigRequest& request) override {
    return server_.Call(&Stub::DeleteRig, request).status();
  }

  absl::StatusOr<v1::GraphInfo> UploadGraph(const v1::CreateGraphRequest& request) override {
    v1::UploadGraphRequest first;
    first.set_name(request.name());
    first.set_rig(request.rig());
    first.set_temporary(request.temporary());
    return server_.Send(&Stub::UploadGraph, first, request.graph().SerializeAsString(), nullptr);
  }
  absl::StatusOr<v1::GraphInfo> GetGraph(const v1::GetGraphRequest& request) override {
    return server_.Call(&Stub::GetGraph, request);
  }
  absl::StatusOr<v1::ListGraphsResponse> ListGraphs(const v1::ListGraphsRequest& request) override {
    return server_.Call(&Stub::ListGraphs, request);
  }
  absl::Status NameGraph(const v1::NameGraphRequest& request) override {
    return server_.Call(&Stub::NameGraph, request).status();
  }
  absl::Status DeleteGraph(const v1::DeleteGraphRequest& request) override {
    return server_.Call(&Stub::DeleteGraph, request).status();
  }

  absl::StatusOr<v1::SessionInfo> CreateSession(const v1::CreateSessionRequest& request) override {
    return server_.Call(&Stub::CreateSession, request);
  }
  absl::StatusOr<v1::SessionInfo> GetSession(const v1::GetSessionRequest& request) override {
    return server_.Call(&Stub::GetSession, request);
  }
  absl::StatusOr<v1::ListSessionsResponse> ListSessions(
      const v1::ListSessionsRequest& request) override {
    return server_.Call(&Stub::ListSessions, request);
  }
  absl::Status DeleteSession(const v1::DeleteSessionRequest& request) override {
    return server_.Call(&Stub::DeleteSession, request).status();
  }
  absl::StatusOr<v1::CheckpointSessionResponse> CheckpointSession(
      const v1::CheckpointSessionRequest& request) override {
    return server_.Call(&Stub::CheckpointSession, request);
  }
  absl::Status ReleaseSession(const v1::ReleaseSessionRequest& request) override {
    return server_.Call(&Stub::ReleaseSession, request).status();
  }

  absl::Status Step(const v1::StepRequest& request, v1::StepResponse* reply) override {
    return server_.Step(request, reply);
  }
  absl::StatusOr<v1::QueryResponse> Query(const v1::QueryRequest& request) override {
    return server_.Call(&Stub::Query, request);
  }
  absl::StatusOr<v1::Inspection> Inspect(const v1::InspectRequest& request) override {
    return server_.Call(&Stub::Inspect, request);
  }

  absl::StatusOr<v1::SessionInfo> SetClock(const v1::SetClockRequest& request) override {
    return server_.Call(&Stub::SetClock, request);
  }
  absl::StatusOr<v1::QueueCommandsResponse> QueueCommands(
      const v1::QueueCommandsRequest& request) override {
    return server_.Call(&Stub::QueueCommands, request);
  }
  std::unique_ptr<WatchStream> Watch(const v1::WatchRequest& request) override {
    return std::make_unique<RemoteWatch>(server_, request);
  }

  absl::StatusOr<std::string> SaveSnapshot(const v1::SaveSnapshotRequest& request) override {
    std::string file;
    POSEWIRE_RETURN_IF_ERROR(
        server_.Receive(&Stub::SaveSnapshot, request, [&](std::string_view data, uint64_t) {
          file += data;
          return absl::OkStatus();
        }));
    return file;
  }
  absl::StatusOr<v1::SessionInfo> RestoreSnapshot(const v1::RestoreSnapshotRequest& request,
                                                  std::string_view snapshot) override {
    return server_.Send(&Stub::RestoreSnapshot, request, snapshot, nullptr);
  }

  absl::StatusOr<v1::RecordingInfo> StartRecording(
      const v1::StartRecordingRequest& request) override {
    return server_.Call(&Stub::StartRecording, request);
  }
  absl::StatusOr<v1::RecordingInfo> StopRecording(
      const v1::StopRecordingRequest& request) override {
    return server_.Call(&Stub::StopRecording, request);
  }
  absl::StatusOr<v1::ListRecordingsResponse> ListRecordings(
      const v1::ListRecordingsRequest& request) override {
    return server_.Call(&Stub::ListRecordings, request);
  }
  absl::Status DownloadRecording(const v1::DownloadRecordingRequest& request,
                                 const ChunkSink& sink) override {
    return server_.Receive(&Stub::DownloadRecording, request, sink);
  }
  absl::Status DeleteRecording(const v1::DeleteRecordingRequest& request) override {
    return server_.Call(&Stub::DeleteRecording, request).status();
  }

 private:
  Connection server_;
};

}  // namespace

std::unique_ptr<Client> NewRemoteClient(const std::string& address, const RemoteOptions& options) {
  return std::make_unique<RemoteClient>(address, options);
}

}  // namespace posewire
