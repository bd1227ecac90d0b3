#include <algorithm>
#include <optional>
#include <random>
#include <utility>

#include "absl/strings/str_format.h"
#include "client/sdk/remote/batch_stepper.h"
#include "client/sdk/remote/connection.h"
#include "client/sdk/remote/remote_watch.h"
#include "client/sdk/remote/retry.h"
#include "client/sdk/remote/writer_table.h"
#include "posewire/client.h"

namespace posewire {
namespace {

using Stub = Connection::Stub;

// The request, with an id that makes it safe to send again.
template <typename Request>
Request WithRequestId(Request request) {
  if (!request.request_id().empty()) return request;
  std::random_device random;
  request.set_request_id(absl::StrFormat("%08x%08x%08x", random(), random(), random()));
  return request;
}

class RemoteClient final : public Client {
 public:
  RemoteClient(const std::string& address, const RemoteOptions& options)
      : server_(address, options) {}

  absl::Status CheckHealth() override { return server_.CheckHealth(); }
  absl::StatusOr<v1::ServerInfo> GetServerInfo() override {
    return Call(&Stub::GetServerInfo, v1::GetServerInfoRequest());
  }
  absl::StatusOr<v1::WatchToken> CreateWatchToken(
      const v1::CreateWatchTokenRequest& request) override {
    return Call(&Stub::CreateWatchToken, request);
  }

  absl::StatusOr<v1::RigInfo> UploadRig(const v1::CreateRigRequest& request,
                                        const TransferProgress& progress) override {
    v1::UploadRigRequest first;
    first.set_name(request.name());
    first.set_temporary(request.temporary());
    const std::string bytes = request.rig().SerializeAsString();
    return Retry(server_).Run(
        [&] { return server_.Send(&Stub::UploadRig, first, bytes, progress); });
  }
  absl::StatusOr<v1::RigInfo> GetRig(const v1::GetRigRequest& request) override {
    return Call(&Stub::GetRig, request);
  }
  absl::StatusOr<v1::ListRigsResponse> ListRigs(const v1::ListRigsRequest& request) override {
    return Call(&Stub::ListRigs, request);
  }
  absl::Status NameRig(const v1::NameRigRequest& request) override {
    return request.remove() ? Remove(&Stub::NameRig, request)
                            : Call(&Stub::NameRig, request).status();
  }
  absl::Status DeleteRig(const v1::DeleteRigRequest& request) override {
    return Remove(&Stub::DeleteRig, request);
  }

  absl::StatusOr<v1::GraphInfo> UploadGraph(const v1::CreateGraphRequest& request) override {
    v1::UploadGraphRequest first;
    first.set_name(request.name());
    first.set_rig(request.rig());
    first.set_temporary(request.temporary());
    const std::string bytes = request.graph().SerializeAsString();
    return Retry(server_).Run(
        [&] { return server_.Send(&Stub::UploadGraph, first, bytes, nullptr); });
  }
  absl::StatusOr<v1::GraphInfo> GetGraph(const v1::GetGraphRequest& request) override {
    return Call(&Stub::GetGraph, request);
  }
  absl::StatusOr<v1::ListGraphsResponse> ListGraphs(const v1::ListGraphsRequest& request) override {
    return Call(&Stub::ListGraphs, request);
  }
  absl::Status NameGraph(const v1::NameGraphRequest& request) override {
    return request.remove() ? Remove(&Stub::NameGraph, request)
                            : Call(&Stub::NameGraph, request).status();
  }
  absl::Status DeleteGraph(const v1::DeleteGraphRequest& request) override {
    return Remove(&Stub::DeleteGraph, request);
  }

  absl::StatusOr<v1::SessionInfo> CreateSession(const v1::CreateSessionRequest& request) override {
    return BeginRun(Call(&Stub::CreateSession, WithRequestId(request)));
  }
  absl::StatusOr<v1::SessionInfo> GetSession(const v1::GetSessionRequest& request) override {
    return CallCaughtUp(&Stub::GetSession, request);
  }
  absl::StatusOr<v1::ListSessionsResponse> ListSessions(
      const v1::ListSessionsRequest& request) override {
    return Call(&Stub::ListSessions, request);
  }
  absl::Status DeleteSession(const v1::DeleteSessionRequest& request) override {
    absl::Status status = Remove(&Stub::DeleteSession, request);
    if (status.ok() || absl::IsNotFound(status)) writers_.Forget(request.session());
    return status;
  }
  absl::StatusOr<v1::CheckpointSessionResponse> CheckpointSession(
      const v1::CheckpointSessionRequest& request) override {
    return CaughtUp(request.session(), [&](uint64_t sequence) {
      auto stored = server_.Call(&Stub::CheckpointSession, request);
      if (stored.ok() && stored->sequence() < sequence) {
        stored =
            Failure(Reason::kSessionBehind, "", "the checkpoint lacks this client's last steps");
      }
      return stored;
    });
  }
  absl::Status ReleaseSession(const v1::ReleaseSessionRequest& request) override {
    return Call(&Stub::ReleaseSession, request).status();
  }

  absl::Status Step(const v1::StepRequest& request, v1::StepResponse* reply) override {
    absl::Status status = writers_.Use(request.session())->Step(request, reply);
    if (HasReason(status, Reason::kSessionNotFound)) writers_.Forget(request.session());
    return status;
  }
  absl::Status StepBatch(const v1::StepBatchRequest& request,
                         v1::StepBatchResponse* reply) override {
    return batches_.Step(request, reply);
  }
  absl::StatusOr<v1::QueryResponse> Query(const v1::QueryRequest& request) override {
    return CallCaughtUp(&Stub::Query, request);
  }
  absl::StatusOr<v1::Inspection> Inspect(const v1::InspectRequest& request) override {
    return CallCaughtUp(&Stub::Inspect, request);
  }

  absl::StatusOr<v1::SessionInfo> SetClock(const v1::SetClockRequest& request) override {
    absl::StatusOr<v1::SessionInfo> info = CallCaughtUp(&Stub::SetClock, request);
    if (info.ok() && info->tick_rate() > 0) writers_.Forget(request.session());
    return info;
  }
  absl::StatusOr<v1::QueueCommandsResponse> QueueCommands(
      const v1::QueueCommandsRequest& request) override {
    return Call(&Stub::QueueCommands, WithRequestId(request));
  }
  std::unique_ptr<WatchStream> Watch(const v1::WatchRequest& request) override {
    return NewRemoteWatch(server_, request, [this, session = request.session()](Retry& retry) {
      if (const auto writer = writers_.Find(session)) writer->CatchUp(retry).IgnoreError();
    });
  }

  absl::Status ChangeWatch(const v1::ChangeWatchRequest& request) override {
    return Call(&Stub::ChangeWatch, request).status();
  }

  absl::StatusOr<std::string> SaveSnapshot(const v1::SaveSnapshotRequest& request) override {
    return CaughtUp(request.session(), [&](uint64_t sequence) -> absl::StatusOr<std::string> {
      std::string file;
      POSEWIRE_RETURN_IF_ERROR(server_.Receive(&Stub::SaveSnapshot, NoEarlier(request, sequence),
                                               [&](std::string_view data, uint64_t) {
                                                 file += data;
                                                 return absl::OkStatus();
                                               }));
      return file;
    });
  }
  absl::StatusOr<v1::SessionInfo> RestoreSnapshot(const v1::RestoreSnapshotRequest& request,
                                                  std::string_view snapshot) override {
    const v1::RestoreSnapshotRequest first = WithRequestId(request);
    absl::StatusOr<v1::SessionInfo> restored = Retry(server_, request.session()).Run([&] {
      return server_.Send(&Stub::RestoreSnapshot, first, snapshot, nullptr);
    });
    // A session that is past its first epoch was replaced, not made, and has no run to resume.
    if (restored.ok() && request.replace() && restored->epoch() > 1) {
      writers_.Forget(restored->name());
      return restored;
    }
    return BeginRun(std::move(restored));
  }

  absl::StatusOr<v1::RecordingInfo> StartRecording(
      const v1::StartRecordingRequest& request) override {
    return CallCaughtUp(&Stub::StartRecording, WithRequestId(request));
  }
  absl::StatusOr<v1::RecordingInfo> StopRecording(
      const v1::StopRecordingRequest& request) override {
    return CallCaughtUp(&Stub::StopRecording, WithRequestId(request));
  }
  absl::StatusOr<v1::ListRecordingsResponse> ListRecordings(
      const v1::ListRecordingsRequest& request) override {
    return Call(&Stub::ListRecordings, request);
  }
  absl::Status DownloadRecording(const v1::DownloadRecordingRequest& request,
                                 const ChunkSink& sink) override {
    // A second attempt gives the sink only what the first did not, of the size that it announced.
    std::optional<uint64_t> size;
    uint64_t given = 0;
    absl::Status sunk;
    const absl::Status status = Retry(server_).Run([&] {
      uint64_t position = 0;
      absl::Status received = server_.Receive(
          &Stub::DownloadRecording, request, [&](std::string_view data, uint64_t total) {
            if (!size) size = total;
            const uint64_t known = std::min<uint64_t>(given - position, data.size());
            const std::string_view fresh = data.substr(known, *size - given);
            position += known + fresh.size();
            given += fresh.size();
            if (!fresh.empty()) sunk = sink(fresh, *size);
            return sunk;
          });
      return sunk.ok() ? received : absl::OkStatus();
    });
    POSEWIRE_RETURN_IF_ERROR(sunk);
    POSEWIRE_RETURN_IF_ERROR(status);
    return given == size.value_or(0) ? absl::OkStatus() : server_.CutOff();
  }
  absl::Status DeleteRecording(const v1::DeleteRecordingRequest& request) override {
    return Remove(&Stub::DeleteRecording, request);
  }

 private:
  // For a request that is safe to send again.
  template <typename Request, typename Reply>
  absl::StatusOr<Reply> Call(Connection::Unary<Request, Reply> method, const Request& request) {
    return Retry(server_).Run([&] { return server_.Call(method, request); });
  }

  // What is gone after a break was most likely removed by the attempt that got no reply.
  template <typename Request, typename Reply>
  absl::Status Remove(Connection::Unary<Request, Reply> method, const Request& request) {
    Retry retry(server_);
    return retry.Run([&] {
      absl::Status status = server_.Call(method, request).status();
      return absl::IsNotFound(status) && retry.interrupted() ? absl::OkStatus() : status;
    });
  }

  // For a call that must see this client's own steps. `attempt` takes the last one's number.
  template <typename Attempt>
  std::invoke_result_t<Attempt, uint64_t> CaughtUp(const std::string& session, Attempt attempt) {
    const std::shared_ptr<SessionWriter> writer = writers_.Find(session);
    Retry retry(server_, session);
    return retry.Run([&] {
      auto result = attempt(writer ? writer->sequence() : 0);
      // A writer need not wait for a dead owner's lease to lapse, as a reader must.
      const bool writer_can_help = HasReason(result.status(), Reason::kSessionBehind) ||
                                   HasReason(result.status(), Reason::kOwnerUnreachable);
      if (!writer || !writer_can_help) return result;
      if (absl::Status status = writer->CatchUp(retry); !status.ok()) {
        return decltype(result)(std::move(status));
      }
      return attempt(writer->sequence());
    });
  }

  template <typename Request>
  static Request NoEarlier(Request request, uint64_t sequence) {
    request.set_min_sequence(std::max(request.min_sequence(), sequence));
    return request;
  }

  template <typename Request, typename Reply>
  absl::StatusOr<Reply> CallCaughtUp(Connection::Unary<Request, Reply> method,
                                     const Request& request) {
    return CaughtUp(request.session(), [&](uint64_t sequence) {
      return server_.Call(method, NoEarlier(request, sequence));
    });
  }

  absl::StatusOr<v1::SessionInfo> BeginRun(absl::StatusOr<v1::SessionInfo> made) {
    if (made.ok()) writers_.Use(made->name())->Begin(*made);
    return made;
  }

  Connection server_;
  WriterTable writers_{server_};
  BatchStepper batches_{server_, writers_};
};

}  // namespace

std::unique_ptr<Client> NewRemoteClient(const std::string& address, const RemoteOptions& options) {
  return std::make_unique<RemoteClient>(address, options);
}

}  // namespace posewire
