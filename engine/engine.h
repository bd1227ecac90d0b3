// Every call of the API as a plain function, for the server and the in-process client alike.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "common/transfer.h"
#include "engine/persistence.h"
#include "engine/sessions/host.h"
#include "engine/sessions/recordings.h"
#include "engine/watch/watcher.h"
#include "posewire/v1/service.pb.h"

namespace posewire {

// The same request id always gives the same one, by which a repeated call knows its own session.
uint64_t IncarnationFor(const std::string& request_id);

// Thread-safe. A call runs on the caller's thread, and waits only for calls on the same session.
// posewire/v1/service.proto documents each.
class Engine {
 public:
  struct Usage {
    Library::Usage library;
    size_t sessions = 0;
    size_t characters = 0;
    size_t watchers = 0;
    size_t session_bytes = 0;
    // The longest that any session's change has waited to be persisted.
    std::chrono::nanoseconds checkpoint_age{0};
  };

  // Both must outlive it.
  Engine(Host& host, SessionPersistence& sessions) : host_(host), sessions_(sessions) {}
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  // These have the calls on rigs and graphs, and on finished recordings.
  Library& library() { return host_.library; }
  Recordings& recordings() { return host_.recordings; }

  // Where clocks tick and watches are served, and where a server should run calls too.
  Workers& workers() { return host_.workers; }

  // Starts the threads that clocks and watches need, as the first call that asks for either does. A
  // server calls it at once, since it also runs calls on them and resumes clocks from checkpoints.
  absl::Status StartThreads();

  static v1::ServerInfo GetServerInfo();

  absl::StatusOr<v1::SessionInfo> CreateSession(const v1::CreateSessionRequest& request);
  absl::StatusOr<v1::SessionInfo> GetSession(const v1::GetSessionRequest& request);
  absl::StatusOr<v1::ListSessionsResponse> ListSessions(const v1::ListSessionsRequest& request);
  absl::StatusOr<v1::DeleteSessionResponse> DeleteSession(const v1::DeleteSessionRequest& request);
  absl::StatusOr<v1::CheckpointSessionResponse> CheckpointSession(
      const v1::CheckpointSessionRequest& request);
  absl::StatusOr<v1::ReleaseSessionResponse> ReleaseSession(
      const v1::ReleaseSessionRequest& request);

  // `reply` is overwritten. It waits for the persistence only to attach, or if it has no epoch and
  // its session is not here or is at rest.
  absl::Status Step(const v1::StepRequest& request, v1::StepResponse* reply,
                    StepTimings* timings = nullptr);
  absl::StatusOr<v1::QueryResponse> Query(const v1::QueryRequest& request);
  absl::StatusOr<v1::Inspection> Inspect(const v1::InspectRequest& request);

  absl::StatusOr<v1::SessionInfo> SetClock(const v1::SetClockRequest& request);
  absl::StatusOr<v1::QueueCommandsResponse> QueueCommands(const v1::QueueCommandsRequest& request);
  // The watch lasts while the caller holds the watcher.
  // Unless `incarnation` is 0, these two refuse a session that has another.
  absl::StatusOr<std::shared_ptr<Watcher>> Watch(const v1::WatchRequest& request,
                                                 uint64_t incarnation = 0);
  absl::StatusOr<v1::ChangeWatchResponse> ChangeWatch(const v1::ChangeWatchRequest& request,
                                                      uint64_t incarnation = 0);

  absl::StatusOr<std::string> SaveSnapshot(const v1::SaveSnapshotRequest& request);
  // `file` is all the chunks together; the request's own is ignored.
  absl::StatusOr<v1::SessionInfo> RestoreSnapshot(const v1::RestoreSnapshotRequest& request,
                                                  std::string_view file);

  absl::StatusOr<v1::RecordingInfo> StartRecording(const v1::StartRecordingRequest& request);
  absl::StatusOr<v1::RecordingInfo> StopRecording(const v1::StopRecordingRequest& request);

  // As in SessionPersistence. A server asks before a call, to relay it there.
  std::string OwnerOf(const std::string& session) { return sessions_.OwnerOf(session); }

  // Never waits for a session.
  Usage Measure();

  // Leaves every session to the persistence, finishes recordings and ends watches. Calls on
  // sessions then fail with UNAVAILABLE. Returns how many sessions the persistence failed to keep.
  size_t Drain() { return sessions_.Drain(); }

  // Lets waiting jobs finish, and drains.
  void Stop();

 private:
  // Fails unless a clock can run at this rate, or it is 0.
  absl::Status PrepareClock(double tick_rate);
  absl::StatusOr<Hosted> Find(const std::string& name, uint64_t min_sequence);

  Host& host_;
  SessionPersistence& sessions_;
};

}  // namespace posewire
