#include "server/engine/engine.h"

#include <mutex>
#include <utility>

#include "core/base/names.h"
#include "core/base/status.h"
#include "core/pose/simd.h"
#include "server/archive/snapshot.h"
#include "server/library/naming.h"
#include "server/library/paging.h"

namespace posewire {

Engine::Engine(const EngineOptions& options)
    : host_{.workers = Workers(options.workers), .observer = options.observer},
      recordings_(options.data_dir) {}

Engine::~Engine() { Stop(); }

v1::ServerInfo Engine::GetServerInfo() {
  v1::ServerInfo info;
  info.set_version(ReleaseVersion());
  info.set_behaviour_version(kBehaviourVersion);
  info.set_simd(CurrentSimd());
  return info;
}

absl::StatusOr<v1::SessionInfo> Engine::CreateSession(const v1::CreateSessionRequest& request) {
  const std::string name = request.name().empty() ? MakeUpName("session") : request.name();
  POSEWIRE_RETURN_IF_ERROR(CheckName("name", name));
  POSEWIRE_RETURN_IF_ERROR(CheckTickRate(request.tick_rate()));
  POSEWIRE_ASSIGN_OR_RETURN(GraphHandle graph, host_.library.FindGraph(request.graph()));
  POSEWIRE_ASSIGN_OR_RETURN(auto session, Session::Create(std::move(graph), request.options()));

  const absl::StatusOr<Hosted> hosted = Reserve(name);
  POSEWIRE_RETURN_IF_ERROR(Within("name", hosted.status()));
  absl::StatusOr<std::shared_ptr<LiveRecording>> recording = nullptr;
  if (!request.recording().empty()) {
    recording = recordings_.Start(request.recording(), name, *session);
  }
  if (!recording.ok()) {
    Remove(name, *hosted);
    (*hosted)->Close(absl::OkStatus());
    return recording.status();
  }
  Tell(name, "session created");
  return (*hosted)->Fill({.session = std::move(session), .tick_rate = request.tick_rate()},
                         *std::move(recording));
}

absl::StatusOr<v1::SessionInfo> Engine::GetSession(const v1::GetSessionRequest& request) {
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, Find(request.session()));
  return session->Describe();
}

absl::StatusOr<v1::ListSessionsResponse> Engine::ListSessions(
    const v1::ListSessionsRequest& request) {
  const std::shared_lock lock(mutex_);
  v1::ListSessionsResponse page;
  POSEWIRE_RETURN_IF_ERROR(
      FillPage(sessions_, request, &page, [&](const std::string&, const Hosted& session) {
        v1::SessionInfo info = session->DescribeBriefly();
        const bool filled = !info.graph().empty();
        if (filled) *page.add_sessions() = std::move(info);
      }));
  return page;
}

absl::StatusOr<v1::DeleteSessionResponse> Engine::DeleteSession(
    const v1::DeleteSessionRequest& request) {
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, Find(request.session()));
  if (Remove(request.session(), session)) Tell(request.session(), "session deleted");
  session->Close(absl::OkStatus());
  return v1::DeleteSessionResponse();
}

absl::Status Engine::Step(const v1::StepRequest& request, v1::StepResponse* reply,
                          StepTimings* timings) {
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, Find(request.session()));
  return session->Step(request, reply, timings);
}

absl::StatusOr<v1::QueryResponse> Engine::Query(const v1::QueryRequest& request) {
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, Find(request.session()));
  return session->Query(request);
}

absl::StatusOr<v1::Inspection> Engine::Inspect(const v1::InspectRequest& request) {
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, Find(request.session()));
  return session->Inspect(request);
}

absl::StatusOr<v1::SessionInfo> Engine::SetClock(const v1::SetClockRequest& request) {
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, Find(request.session()));
  return session->SetClock(request.tick_rate());
}

absl::StatusOr<v1::QueueCommandsResponse> Engine::QueueCommands(
    const v1::QueueCommandsRequest& request) {
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, Find(request.session()));
  return session->Queue(request.commands());
}

absl::StatusOr<std::shared_ptr<Watcher>> Engine::Watch(const v1::WatchRequest& request) {
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, Find(request.session()));
  return session->Watch(request);
}

absl::StatusOr<std::string> Engine::SaveSnapshot(const v1::SaveSnapshotRequest& request) {
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, Find(request.session()));
  POSEWIRE_ASSIGN_OR_RETURN(const storage::v1::Snapshot snapshot, session->Save());
  return EncodeSnapshot(snapshot);
}

absl::StatusOr<v1::SessionInfo> Engine::RestoreSnapshot(const v1::RestoreSnapshotRequest& request,
                                                        std::string_view file) {
  POSEWIRE_ASSIGN_OR_RETURN(const storage::v1::Snapshot snapshot, DecodeSnapshot(file));
  const std::string& name = request.session().empty() ? snapshot.session() : request.session();
  POSEWIRE_RETURN_IF_ERROR(CheckName("session", name));

  // Everything is built on the side, so a failure touches no session.
  HostedSession::Contents contents;
  contents.tick_rate = request.has_tick_rate() ? request.tick_rate() : snapshot.tick_rate();
  POSEWIRE_RETURN_IF_ERROR(CheckTickRate(contents.tick_rate));
  UnpackedSources sources(host_.library);
  POSEWIRE_ASSIGN_OR_RETURN(contents.session, OpenSnapshot(snapshot, sources));
  if (contents.tick_rate > 0) {
    POSEWIRE_RETURN_IF_ERROR(
        contents.queue.Add(snapshot.queued_commands(), *contents.session, host_.library));
  }

  absl::StatusOr<Hosted> hosted = Reserve(name);
  if (!hosted.ok() && request.replace()) {
    POSEWIRE_ASSIGN_OR_RETURN(hosted, Find(name));
  }
  POSEWIRE_RETURN_IF_ERROR(Within("session", hosted.status()));
  Tell(name, "session restored");
  return (*hosted)->Fill(std::move(contents), nullptr);
}

absl::StatusOr<v1::RecordingInfo> Engine::StartRecording(const v1::StartRecordingRequest& request) {
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, Find(request.session()));
  return session->StartRecording(recordings_, request.recording());
}

absl::StatusOr<v1::RecordingInfo> Engine::StopRecording(const v1::StopRecordingRequest& request) {
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, Find(request.session()));
  return session->StopRecording();
}

Engine::Usage Engine::Measure() {
  Usage usage{.library = host_.library.Measure()};
  for (const Hosted& session : All()) {
    const HostedSession::Summary summary = session->Measure();
    ++usage.sessions;
    usage.characters += summary.characters;
    usage.watchers += summary.watchers;
    usage.session_bytes += summary.memory_bytes;
  }
  return usage;
}

void Engine::Stop() {
  host_.alarms.Stop();
  host_.workers.Stop();
  const absl::Status stopping =
      Failure(absl::StatusCode::kUnavailable, "SHUTTING_DOWN", "", "the server is stopping");
  for (const Hosted& session : All()) session->Close(stopping);
}

absl::StatusOr<Engine::Hosted> Engine::Find(const std::string& name) {
  constexpr size_t kMostSuggestions = 1000;
  std::vector<std::string> names;
  {
    const std::shared_lock lock(mutex_);
    if (const auto entry = sessions_.find(name); entry != sessions_.end()) return entry->second;
    for (const auto& entry : sessions_) {
      if (names.size() == kMostSuggestions) break;
      names.push_back(entry.first);
    }
  }
  if (name.empty()) return InvalidField("session", "must be a session's name");
  return Failure(absl::StatusCode::kNotFound, "SESSION_NOT_FOUND", "session",
                 UnknownName("session", name, names));
}

std::vector<Engine::Hosted> Engine::All() {
  const std::shared_lock lock(mutex_);
  std::vector<Hosted> all;
  all.reserve(sessions_.size());
  for (const auto& entry : sessions_) all.push_back(entry.second);
  return all;
}

absl::StatusOr<Engine::Hosted> Engine::Reserve(const std::string& name) {
  auto session = std::make_shared<HostedSession>(host_, name);
  const std::unique_lock lock(mutex_);
  if (sessions_.try_emplace(name, session).second) return session;
  return Failure(absl::StatusCode::kAlreadyExists, "SESSION_EXISTS", "",
                 "there is already a session " + Quoted(name));
}

bool Engine::Remove(const std::string& name, const Hosted& session) {
  const std::unique_lock lock(mutex_);
  const auto entry = sessions_.find(name);
  if (entry == sessions_.end() || entry->second != session) return false;
  sessions_.erase(entry);
  return true;
}

void Engine::Tell(const std::string& session, const std::string& what) const {
  if (host_.observer != nullptr) host_.observer->OnSessionEvent(session, what);
}

}  // namespace posewire
