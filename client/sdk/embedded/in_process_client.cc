#include <future>
#include <utility>

#include "common/step_batch.h"
#include "core/base/messages.h"
#include "core/base/status.h"
#include "engine/embedded_engine.h"
#include "posewire/client.h"

namespace posewire {
namespace {

class InProcessWatch final : public WatchStream {
 public:
  explicit InProcessWatch(absl::StatusOr<std::shared_ptr<Watcher>> watcher)
      : watcher_(std::move(watcher)) {}

  absl::StatusOr<bool> Next(v1::WatchResponse* update) override {
    POSEWIRE_RETURN_IF_ERROR(watcher_.status());
    // Shared, because the worker may still be inside set_value() when get() returns.
    auto promise = std::make_shared<std::promise<Watcher::Update>>();
    std::future<Watcher::Update> future = promise->get_future();
    (*watcher_)->Next([promise](Watcher::Update next) { promise->set_value(std::move(next)); });
    POSEWIRE_ASSIGN_OR_RETURN(std::optional<v1::WatchResponse> next, future.get());
    if (!next) return false;
    *update = *std::move(next);
    return true;
  }

  void Cancel() override {
    if (watcher_.ok()) (*watcher_)->Cancel();
  }

 private:
  absl::StatusOr<std::shared_ptr<Watcher>> watcher_;
};

class InProcessClient final : public Client {
 public:
  explicit InProcessClient(const InProcessOptions& options)
      : embedded_({.data_dir = options.data_dir,
                   .workers = {.threads_per_step = options.step_threads}}) {}

  absl::Status CheckHealth() override { return absl::OkStatus(); }
  absl::StatusOr<v1::ServerInfo> GetServerInfo() override { return Engine::GetServerInfo(); }
  absl::StatusOr<v1::WatchToken> CreateWatchToken(
      const v1::CreateWatchTokenRequest& /*request*/) override {
    return Failure(Reason::kTokensNotEnabled, "", "an engine in this process has no tokens");
  }

  absl::StatusOr<v1::RigInfo> UploadRig(const v1::CreateRigRequest& request,
                                        const TransferProgress& progress) override {
    absl::StatusOr<v1::RigInfo> info = engine_.library().CreateRig(request);
    if (info.ok() && progress) progress(info->size(), info->size());
    return info;
  }
  absl::StatusOr<v1::RigInfo> GetRig(const v1::GetRigRequest& request) override {
    return engine_.library().GetRig(request);
  }
  absl::StatusOr<v1::ListRigsResponse> ListRigs(const v1::ListRigsRequest& request) override {
    return engine_.library().ListRigs(request);
  }
  absl::Status NameRig(const v1::NameRigRequest& request) override {
    return engine_.library().NameRig(request).status();
  }
  absl::Status DeleteRig(const v1::DeleteRigRequest& request) override {
    return engine_.library().DeleteRig(request).status();
  }

  absl::StatusOr<v1::GraphInfo> UploadGraph(const v1::CreateGraphRequest& request) override {
    return engine_.library().CreateGraph(request);
  }
  absl::StatusOr<v1::GraphInfo> GetGraph(const v1::GetGraphRequest& request) override {
    return engine_.library().GetGraph(request);
  }
  absl::StatusOr<v1::ListGraphsResponse> ListGraphs(const v1::ListGraphsRequest& request) override {
    return engine_.library().ListGraphs(request);
  }
  absl::Status NameGraph(const v1::NameGraphRequest& request) override {
    return engine_.library().NameGraph(request).status();
  }
  absl::Status DeleteGraph(const v1::DeleteGraphRequest& request) override {
    return engine_.library().DeleteGraph(request).status();
  }

  absl::StatusOr<v1::SessionInfo> CreateSession(const v1::CreateSessionRequest& request) override {
    return engine_.CreateSession(request);
  }
  absl::StatusOr<v1::SessionInfo> GetSession(const v1::GetSessionRequest& request) override {
    return engine_.GetSession(request);
  }
  absl::StatusOr<v1::ListSessionsResponse> ListSessions(
      const v1::ListSessionsRequest& request) override {
    return engine_.ListSessions(request);
  }
  absl::Status DeleteSession(const v1::DeleteSessionRequest& request) override {
    return engine_.DeleteSession(request).status();
  }
  absl::StatusOr<v1::CheckpointSessionResponse> CheckpointSession(
      const v1::CheckpointSessionRequest& request) override {
    return engine_.CheckpointSession(request);
  }
  absl::Status ReleaseSession(const v1::ReleaseSessionRequest& request) override {
    return engine_.ReleaseSession(request).status();
  }

  absl::Status Step(const v1::StepRequest& request, v1::StepResponse* reply) override {
    return engine_.Step(request, reply);
  }
  absl::Status StepBatch(const v1::StepBatchRequest& request,
                         v1::StepBatchResponse* reply) override {
    POSEWIRE_RETURN_IF_ERROR(CheckBatch(request));
    Overwriter replies(reply->mutable_replies());
    for (const v1::StepRequest& step : request.steps()) {
      v1::StepResponse* const own = replies.Next();
      if (const absl::Status status = Step(step, own); !status.ok()) SetStepError(status, own);
    }
    return absl::OkStatus();
  }
  absl::StatusOr<v1::QueryResponse> Query(const v1::QueryRequest& request) override {
    return engine_.Query(request);
  }
  absl::StatusOr<v1::Inspection> Inspect(const v1::InspectRequest& request) override {
    return engine_.Inspect(request);
  }

  absl::StatusOr<v1::SessionInfo> SetClock(const v1::SetClockRequest& request) override {
    return engine_.SetClock(request);
  }
  absl::StatusOr<v1::QueueCommandsResponse> QueueCommands(
      const v1::QueueCommandsRequest& request) override {
    return engine_.QueueCommands(request);
  }
  std::unique_ptr<WatchStream> Watch(const v1::WatchRequest& request) override {
    return std::make_unique<InProcessWatch>(engine_.Watch(request));
  }

  absl::Status ChangeWatch(const v1::ChangeWatchRequest& request) override {
    return engine_.ChangeWatch(request).status();
  }

  absl::StatusOr<std::string> SaveSnapshot(const v1::SaveSnapshotRequest& request) override {
    return engine_.SaveSnapshot(request);
  }
  absl::StatusOr<v1::SessionInfo> RestoreSnapshot(const v1::RestoreSnapshotRequest& request,
                                                  std::string_view snapshot) override {
    return engine_.RestoreSnapshot(request, snapshot);
  }

  absl::StatusOr<v1::RecordingInfo> StartRecording(
      const v1::StartRecordingRequest& request) override {
    return engine_.StartRecording(request);
  }
  absl::StatusOr<v1::RecordingInfo> StopRecording(
      const v1::StopRecordingRequest& request) override {
    return engine_.StopRecording(request);
  }
  absl::StatusOr<v1::ListRecordingsResponse> ListRecordings(
      const v1::ListRecordingsRequest& request) override {
    return engine_.recordings().ListRecordings(request);
  }
  absl::Status DownloadRecording(const v1::DownloadRecordingRequest& request,
                                 const ChunkSink& sink) override {
    POSEWIRE_ASSIGN_OR_RETURN(Download download, engine_.recordings().DownloadRecording(request));
    for (v1::Chunk chunk;;) {
      POSEWIRE_ASSIGN_OR_RETURN(const bool more, download.Next(&chunk));
      if (!more) return absl::OkStatus();
      POSEWIRE_RETURN_IF_ERROR(sink(chunk.data(), chunk.total_size()));
    }
  }
  absl::Status DeleteRecording(const v1::DeleteRecordingRequest& request) override {
    return engine_.recordings().DeleteRecording(request).status();
  }

 private:
  EmbeddedEngine embedded_;
  Engine& engine_ = embedded_.engine();
};

}  // namespace

std::unique_ptr<Client> NewInProcessClient(const InProcessOptions& options) {
  return std::make_unique<InProcessClient>(options);
}

}  // namespace posewire
