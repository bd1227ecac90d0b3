// One interface to Posewire, whether the engine runs in this process or on a server.
//
// Each method is the call of the same name in posewire/v1/service.proto, and blocks until it is
// answered. ErrorOf() in posewire/error.h gives a failure's reason, field and problems.
#pragma once

#include <chrono>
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

// Thread-safe.
class Client {
 public:
  virtual ~Client() = default;

  // OK if the server answers the standard health check with SERVING.
  virtual absl::Status CheckHealth() = 0;
  virtual absl::StatusOr<v1::ServerInfo> GetServerInfo() = 0;
  // A token that lets a player's client watch one session. Only a server with tokens gives one.
  virtual absl::StatusOr<v1::WatchToken> CreateWatchToken(
      const v1::CreateWatchTokenRequest& request) = 0;

  // Rigs and graphs of any size, sent in pieces. `progress` may be null.
  virtual absl::StatusOr<v1::RigInfo> UploadRig(const v1::CreateRigRequest& request,
                                                const TransferProgress& progress) = 0;
  virtual absl::StatusOr<v1::RigInfo> GetRig(const v1::GetRigRequest& request) = 0;
  virtual absl::StatusOr<v1::ListRigsResponse> ListRigs(const v1::ListRigsRequest& request) = 0;
  virtual absl::Status NameRig(const v1::NameRigRequest& request) = 0;
  virtual absl::Status DeleteRig(const v1::DeleteRigRequest& request) = 0;

  virtual absl::StatusOr<v1::GraphInfo> UploadGraph(const v1::CreateGraphRequest& request) = 0;
  virtual absl::StatusOr<v1::GraphInfo> GetGraph(const v1::GetGraphRequest& request) = 0;
  virtual absl::StatusOr<v1::ListGraphsResponse> ListGraphs(
      const v1::ListGraphsRequest& request) = 0;
  virtual absl::Status NameGraph(const v1::NameGraphRequest& request) = 0;
  virtual absl::Status DeleteGraph(const v1::DeleteGraphRequest& request) = 0;

  virtual absl::StatusOr<v1::SessionInfo> CreateSession(
      const v1::CreateSessionRequest& request) = 0;
  virtual absl::StatusOr<v1::SessionInfo> GetSession(const v1::GetSessionRequest& request) = 0;
  virtual absl::StatusOr<v1::ListSessionsResponse> ListSessions(
      const v1::ListSessionsRequest& request) = 0;
  virtual absl::Status DeleteSession(const v1::DeleteSessionRequest& request) = 0;
  // These two need a server with a store.
  virtual absl::StatusOr<v1::CheckpointSessionResponse> CheckpointSession(
      const v1::CheckpointSessionRequest& request) = 0;
  virtual absl::Status ReleaseSession(const v1::ReleaseSessionRequest& request) = 0;

  // Overwrites `reply`, which is worth reusing from step to step. Remote steps go over a stream.
  virtual absl::Status Step(const v1::StepRequest& request, v1::StepResponse* reply) = 0;
  virtual absl::StatusOr<v1::QueryResponse> Query(const v1::QueryRequest& request) = 0;
  virtual absl::StatusOr<v1::Inspection> Inspect(const v1::InspectRequest& request) = 0;

  virtual absl::StatusOr<v1::SessionInfo> SetClock(const v1::SetClockRequest& request) = 0;
  virtual absl::StatusOr<v1::QueueCommandsResponse> QueueCommands(
      const v1::QueueCommandsRequest& request) = 0;
  // A refusal comes from the first Next().
  virtual std::unique_ptr<WatchStream> Watch(const v1::WatchRequest& request) = 0;

  // The bytes of a snapshot file.
  virtual absl::StatusOr<std::string> SaveSnapshot(const v1::SaveSnapshotRequest& request) = 0;
  // `request.chunk` is ignored: `snapshot` is the whole file.
  virtual absl::StatusOr<v1::SessionInfo> RestoreSnapshot(const v1::RestoreSnapshotRequest& request,
                                                          std::string_view snapshot) = 0;

  virtual absl::StatusOr<v1::RecordingInfo> StartRecording(
      const v1::StartRecordingRequest& request) = 0;
  virtual absl::StatusOr<v1::RecordingInfo> StopRecording(
      const v1::StopRecordingRequest& request) = 0;
  virtual absl::StatusOr<v1::ListRecordingsResponse> ListRecordings(
      const v1::ListRecordingsRequest& request) = 0;
  virtual absl::Status DownloadRecording(const v1::DownloadRecordingRequest& request,
                                         const ChunkSink& sink) = 0;
  virtual absl::Status DeleteRecording(const v1::DeleteRecordingRequest& request) = 0;
};

struct InProcessOptions {
  // Where recordings go. Default: a temporary directory that is removed with the client.
  std::filesystem::path data_dir;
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
  std::chrono::milliseconds patience = std::chrono::seconds(5);
  // Once the server has answered, how long a call waits for it, or for another in its place, to
  // come back. Steps that it had lost are replayed; see docs/recovery.md. 0 tries only once more.
  std::chrono::milliseconds recovery_patience = std::chrono::seconds(10);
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
