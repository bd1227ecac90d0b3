// One interface to Posewire, whether the engine runs in this process or on a server.
//
// Each method is the call of the same name in posewire/v1/service.proto, and blocks until it is
// answered. ErrorOf() in posewire/error.h gives a failure's reason, field and problems.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "posewire/v1/service.pb.h"

namespace posewire {

// Told how many bytes of a transfer have been sent.
using TransferProgress = std::function<void(uint64_t done, uint64_t total)>;

// Takes the next piece of a download of `total` bytes. A failure ends the download.
using ChunkSink = std::function<absl::Status(std::string_view data, uint64_t total)>;

// A running watch. Destroy it before its client.
class WatchStream {
 public:
  virtual ~WatchStream() = default;

  // Waits for the next update. False once the session is deleted or Cancel() is called.
  virtual absl::StatusOr<bool> Next(v1::WatchResponse* update) = 0;

  // May be called from any thread.
  virtual void Cancel() = 0;
};

// Thread-safe. A test's fake overrides only the calls that it needs: the others, and those that
// later releases add, fail with UNIMPLEMENTED.
class Client {
 public:
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  virtual ~Client() = default;

  // OK if the server answers the standard health check with SERVING.
  virtual absl::Status CheckHealth();
  virtual absl::StatusOr<v1::ServerInfo> GetServerInfo();
  // A token that lets a player's client watch one session. Only a server with tokens gives one.
  virtual absl::StatusOr<v1::WatchToken> CreateWatchToken(
      const v1::CreateWatchTokenRequest& request);

  // Rigs and graphs of any size, sent in pieces. `progress` may be null.
  virtual absl::StatusOr<v1::RigInfo> UploadRig(const v1::CreateRigRequest& request,
                                                const TransferProgress& progress);
  absl::StatusOr<v1::RigInfo> UploadRig(const v1::CreateRigRequest& request) {
    return UploadRig(request, nullptr);
  }
  virtual absl::StatusOr<v1::RigInfo> GetRig(const v1::GetRigRequest& request);
  virtual absl::StatusOr<v1::ListRigsResponse> ListRigs(const v1::ListRigsRequest& request);
  virtual absl::Status NameRig(const v1::NameRigRequest& request);
  virtual absl::Status DeleteRig(const v1::DeleteRigRequest& request);

  virtual absl::StatusOr<v1::GraphInfo> UploadGraph(const v1::CreateGraphRequest& request);
  virtual absl::StatusOr<v1::GraphInfo> GetGraph(const v1::GetGraphRequest& request);
  virtual absl::StatusOr<v1::ListGraphsResponse> ListGraphs(const v1::ListGraphsRequest& request);
  virtual absl::Status NameGraph(const v1::NameGraphRequest& request);
  virtual absl::Status DeleteGraph(const v1::DeleteGraphRequest& request);

  virtual absl::StatusOr<v1::SessionInfo> CreateSession(const v1::CreateSessionRequest& request);
  virtual absl::StatusOr<v1::SessionInfo> GetSession(const v1::GetSessionRequest& request);
  virtual absl::StatusOr<v1::ListSessionsResponse> ListSessions(
      const v1::ListSessionsRequest& request);
  virtual absl::Status DeleteSession(const v1::DeleteSessionRequest& request);
  // These two need a server with a store.
  virtual absl::StatusOr<v1::CheckpointSessionResponse> CheckpointSession(
      const v1::CheckpointSessionRequest& request);
  virtual absl::Status ReleaseSession(const v1::ReleaseSessionRequest& request);

  // Overwrites `reply`, which is worth reusing from step to step. Remote steps go over a stream.
  virtual absl::Status Step(const v1::StepRequest& request, v1::StepResponse* reply);
  // Steps many sessions at once, each as Step() would. A step's failure is in its own reply's
  // `error`; the call itself fails only for a malformed batch.
  virtual absl::Status StepBatch(const v1::StepBatchRequest& request, v1::StepBatchResponse* reply);
  virtual absl::StatusOr<v1::QueryResponse> Query(const v1::QueryRequest& request);
  virtual absl::StatusOr<v1::Inspection> Inspect(const v1::InspectRequest& request);

  virtual absl::StatusOr<v1::SessionInfo> SetClock(const v1::SetClockRequest& request);
  virtual absl::StatusOr<v1::QueueCommandsResponse> QueueCommands(
      const v1::QueueCommandsRequest& request);
  // A refusal comes from the first Next().
  virtual std::unique_ptr<WatchStream> Watch(const v1::WatchRequest& request);
  virtual absl::Status ChangeWatch(const v1::ChangeWatchRequest& request);

  // The bytes of a snapshot file.
  virtual absl::StatusOr<std::string> SaveSnapshot(const v1::SaveSnapshotRequest& request);
  // `request.chunk` is ignored: `snapshot` is the whole file.
  virtual absl::StatusOr<v1::SessionInfo> RestoreSnapshot(const v1::RestoreSnapshotRequest& request,
                                                          std::string_view snapshot);

  virtual absl::StatusOr<v1::RecordingInfo> StartRecording(
      const v1::StartRecordingRequest& request);
  virtual absl::StatusOr<v1::RecordingInfo> StopRecording(const v1::StopRecordingRequest& request);
  virtual absl::StatusOr<v1::ListRecordingsResponse> ListRecordings(
      const v1::ListRecordingsRequest& request);
  virtual absl::Status DownloadRecording(const v1::DownloadRecordingRequest& request,
                                         const ChunkSink& sink);
  virtual absl::Status DeleteRecording(const v1::DeleteRecordingRequest& request);

 protected:
  Client() = default;
};

// The structs below gain fields only at their end, each with a default. Set them by name.

struct InProcessOptions {
  // Where recordings go. Default: a temporary directory that is removed with the client.
  std::filesystem::path data_dir{};
  // The most threads that a large session's step is spread over, the caller's included; 0 for one
  // per core. Results never depend on it.
  int step_threads = 1;
};

// An engine of its own. Calls run on the caller's thread; only clocks, watches and
// `step_threads` start others.
std::unique_ptr<Client> NewInProcessClient(const InProcessOptions& options = {});

// A break that a remote client has got over.
struct Recovery {
  // Empty for a call that is not about a session.
  std::string session{};
  // From when the interrupted call was made until it was answered.
  std::chrono::nanoseconds pause{};
  uint64_t replayed_steps = 0;
};

struct RemoteOptions {
  // How long connecting, or a health check, may take. Other calls last as long as the server
  // answers pings; one that freezes or vanishes fails them within 10 s.
  std::chrono::milliseconds connect_timeout = std::chrono::seconds(5);
  // Once the server has answered, how long a call waits for it, or for another in its place, to
  // come back. Steps that it had lost are replayed; see docs/recovery.md. 0 tries only once more.
  std::chrono::milliseconds recovery_timeout = std::chrono::seconds(10);
  // The most bytes of requests that are kept to replay, for each session.
  size_t max_replay_bytes = size_t{64} << 20;
  // Called on the thread whose call was held up, just before that call returns. May be null.
  std::function<void(const Recovery&)> on_recovery{};
  // Sent with every call, for a server that asks for tokens.
  std::string token{};
  // Uses TLS, as does giving any of the next four.
  bool tls = false;
  // A PEM file of the authorities that vouch for the server. Default: the system's.
  std::filesystem::path tls_ca{};
  // PEM files of this client's certificate and key, for a server that asks for one.
  std::filesystem::path tls_client_cert{};
  std::filesystem::path tls_client_key{};
  // The name that the server's certificate must have. Default: the address's host.
  std::string tls_server_name{};
};

// A client of the server at HOST:PORT, which connects when first used. A call to a server that is
// not there fails promptly with UNAVAILABLE, for the reason SERVER_UNREACHABLE, naming the address.
std::unique_ptr<Client> NewRemoteClient(const std::string& address,
                                        const RemoteOptions& options = {});

}  // namespace posewire
