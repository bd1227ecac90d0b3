#include "engine/engine.h"

#include <algorithm>
#include <ctime>
#include <type_traits>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "common/naming.h"
#include "core/base/messages.h"
#include "core/base/names.h"
#include "core/base/outcome.h"
#include "core/base/status.h"
#include "core/runtime/base/hash.h"
#include "core/runtime/pose/simd.h"
#include "engine/archive/framing.h"
#include "engine/archive/snapshot.h"
#include "engine/limits/parsed_size.h"

namespace posewire {
namespace {

// SESSION_EXISTS is about the field that gave the name.
absl::StatusOr<v1::SessionInfo> BlameName(std::string_view field,
                                          absl::StatusOr<v1::SessionInfo> created) {
  if (!HasReason(created.status(), Reason::kSessionExists)) return created;
  return Within(field, created.status());
}

absl::Status CheckIncarnation(const HostedSession& session, uint64_t incarnation) {
  if (incarnation == 0 || incarnation == session.incarnation()) return absl::OkStatus();
  return Failure(Reason::kNotPermitted, "session", "this token is for another match of that name");
}

// SessionPersistence::Commit(), for a change that gives a reply.
template <typename Change>
std::invoke_result_t<Change> Committed(SessionPersistence& sessions, const Hosted& session,
                                       Durability durability, const Change& change) {
  std::invoke_result_t<Change> reply;
  POSEWIRE_RETURN_IF_ERROR(sessions.Commit(session, durability, [&] {
    reply = change();
    return reply.status();
  }));
  return reply;
}

}  // namespace

uint64_t IncarnationFor(const std::string& request_id) {
  // 53 bits are safe in any language, and it must not be 0.
  constexpr int kUnusedBits = 11;
  return (HashText(request_id.empty() ? MakeUpName("") : request_id) >> kUnusedBits) | 1U;
}

Engine::~Engine() { Stop(); }

absl::Status Engine::StartThreads() {
  POSEWIRE_RETURN_IF_ERROR(host_.workers.Start());
  return host_.alarms.Start();
}

v1::ServerInfo Engine::GetServerInfo() {
  static const std::string kInstance = MakeUpName("server");
  v1::ServerInfo info;
  info.set_version(ReleaseVersion());
  info.set_behavior_version(kBehaviourVersion);
  info.set_simd(CurrentSimd());
  info.set_instance(kInstance);
  info.set_cpu_seconds(static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
  return info;
}

absl::StatusOr<v1::SessionInfo> Engine::CreateSession(const v1::CreateSessionRequest& request) {
  POSEWIRE_RETURN_IF_ERROR(CheckRequestId(request.request_id()));
  const uint64_t incarnation = IncarnationFor(request.request_id());
  // A repeated call must make up the same name.
  const std::string name =
      request.name().empty() ? absl::StrFormat("session-%012x", incarnation >> 5U) : request.name();
  POSEWIRE_RETURN_IF_ERROR(CheckName("name", name));
  POSEWIRE_RETURN_IF_ERROR(PrepareClock(request.tick_rate()));
  POSEWIRE_ASSIGN_OR_RETURN(GraphHandle graph, host_.library.FindLatestGraph(request.graph()));
  SessionContents contents{.tick_rate = request.tick_rate()};
  const Limits& limits = host_.quota.limits();
  const v1::SessionOptions options = WithEventLimit(request.options(), limits);
  POSEWIRE_RETURN_IF_ERROR(Within("options", CheckLimits(options, limits)));
  POSEWIRE_ASSIGN_OR_RETURN(
      contents.session, MessageSession::Create(std::move(graph), options, SessionLimitsOf(limits)));
  POSEWIRE_RETURN_IF_ERROR(contents.memory.Reserve(host_.quota, *contents.session));
  return BlameName(
      "name", sessions_.Create({{name, incarnation}, std::move(contents), request.recording()}));
}

absl::StatusOr<v1::SessionInfo> Engine::GetSession(const v1::GetSessionRequest& request) {
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, Find(request.session(), request.min_sequence()));
  return session->Describe();
}

absl::StatusOr<v1::ListSessionsResponse> Engine::ListSessions(
    const v1::ListSessionsRequest& request) {
  return sessions_.List(request);
}

absl::StatusOr<v1::DeleteSessionResponse> Engine::DeleteSession(
    const v1::DeleteSessionRequest& request) {
  POSEWIRE_RETURN_IF_ERROR(sessions_.Delete(request.session()));
  return v1::DeleteSessionResponse();
}

absl::StatusOr<v1::CheckpointSessionResponse> Engine::CheckpointSession(
    const v1::CheckpointSessionRequest& request) {
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, sessions_.Find(request.session()));
  return sessions_.Checkpoint(session, request.detach_epoch());
}

absl::StatusOr<v1::ReleaseSessionResponse> Engine::ReleaseSession(
    const v1::ReleaseSessionRequest& request) {
  POSEWIRE_RETURN_IF_ERROR(sessions_.Release(request));
  return v1::ReleaseSessionResponse();
}

absl::Status Engine::Step(const v1::StepRequest& request, v1::StepResponse* reply,
                          StepTimings* timings) {
  if (request.has_attach()) {
    POSEWIRE_RETURN_IF_ERROR(CheckAttach(request));
    reply->Clear();
    return sessions_.Attach(request, reply);
  }
  if (request.epoch() != 0) {
    // Its writer can replay, so this need not make sure that the session has not moved.
    const Hosted session = sessions_.table().Find(request.session());
    if (session == nullptr) return NotAttached(request.session());
    session->Touch();
    return session->Step(request, reply, timings);
  }
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, sessions_.Find(request.session()));
  POSEWIRE_RETURN_IF_ERROR(sessions_.Activate(session));
  return session->Step(request, reply, timings);
}

absl::StatusOr<v1::QueryResponse> Engine::Query(const v1::QueryRequest& request) {
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, Find(request.session(), request.min_sequence()));
  return session->Query(request);
}

absl::StatusOr<v1::Inspection> Engine::Inspect(const v1::InspectRequest& request) {
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, Find(request.session(), request.min_sequence()));
  return session->Inspect(request);
}

absl::StatusOr<v1::SessionInfo> Engine::SetClock(const v1::SetClockRequest& request) {
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, Find(request.session(), request.min_sequence()));
  POSEWIRE_RETURN_IF_ERROR(PrepareClock(request.tick_rate()));
  if (request.tick_rate() > 0) POSEWIRE_RETURN_IF_ERROR(sessions_.Activate(session));
  return Committed(sessions_, session, Durability::kCheckpoint,
                   [&] { return session->SetClock(request.tick_rate()); });
}

absl::StatusOr<v1::QueueCommandsResponse> Engine::QueueCommands(
    const v1::QueueCommandsRequest& request) {
  POSEWIRE_RETURN_IF_ERROR(CheckRequestId(request.request_id()));
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, sessions_.Find(request.session()));
  return Committed(sessions_, session, Durability::kJournal,
                   [&] { return session->Queue(request); });
}

absl::StatusOr<std::shared_ptr<Watcher>> Engine::Watch(const v1::WatchRequest& request,
                                                       uint64_t incarnation) {
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, Find(request.session(), request.min_sequence()));
  POSEWIRE_RETURN_IF_ERROR(CheckIncarnation(*session, incarnation));
  POSEWIRE_RETURN_IF_ERROR(StartThreads());
  return session->Watch(request);
}

absl::StatusOr<v1::ChangeWatchResponse> Engine::ChangeWatch(const v1::ChangeWatchRequest& request,
                                                            uint64_t incarnation) {
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, sessions_.Find(request.session()));
  POSEWIRE_RETURN_IF_ERROR(CheckIncarnation(*session, incarnation));
  POSEWIRE_RETURN_IF_ERROR(session->ChangeWatch(request));
  return v1::ChangeWatchResponse();
}

absl::StatusOr<std::string> Engine::SaveSnapshot(const v1::SaveSnapshotRequest& request) {
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, Find(request.session(), request.min_sequence()));
  POSEWIRE_ASSIGN_OR_RETURN(const storage::v1::Snapshot snapshot, session->Save());
  return EncodeSnapshot(snapshot);
}

absl::StatusOr<v1::SessionInfo> Engine::RestoreSnapshot(const v1::RestoreSnapshotRequest& request,
                                                        std::string_view file) {
  POSEWIRE_RETURN_IF_ERROR(CheckRequestId(request.request_id()));
  const std::string_view body =
      file.substr(std::min(file.size(), kArchiveHeaderSize + kBlockHeaderSize));
  Reservation parsed;
  POSEWIRE_RETURN_IF_ERROR(host_.quota.ReserveMemory(
      parsed, ParsedSize(*storage::v1::Snapshot::descriptor(), body), "the snapshot"));
  POSEWIRE_ASSIGN_OR_RETURN(const storage::v1::Snapshot snapshot, DecodeSnapshot(file));
  const std::string& name = request.session().empty() ? snapshot.session() : request.session();
  POSEWIRE_RETURN_IF_ERROR(CheckName("session", name));

  // Everything is built on the side, so a failure touches no session.
  SessionContents contents{.earlier_behavior_version = EarlierBehaviourOf(snapshot)};
  contents.tick_rate = request.has_tick_rate() ? request.tick_rate() : snapshot.tick_rate();
  POSEWIRE_RETURN_IF_ERROR(PrepareClock(contents.tick_rate));
  UnpackedSources sources(host_.library);
  const Limits& limits = host_.quota.limits();
  POSEWIRE_RETURN_IF_ERROR(
      Within("state.options", CheckLimits(snapshot.state().options(), limits)));
  POSEWIRE_ASSIGN_OR_RETURN(contents.session,
                            OpenSnapshot(snapshot, sources, SessionLimitsOf(limits)));
  POSEWIRE_RETURN_IF_ERROR(contents.memory.Reserve(host_.quota, *contents.session));
  if (contents.tick_rate > 0) {
    POSEWIRE_RETURN_IF_ERROR(
        contents.queue.Add(snapshot.queued_commands(), *contents.session, host_.library));
  }

  const uint64_t incarnation = IncarnationFor(request.request_id());
  const absl::StatusOr<Hosted> old =
      request.replace() ? sessions_.Seize(name) : absl::NotFoundError("");
  if (absl::IsNotFound(old.status())) {
    return BlameName("session", sessions_.Create({{name, incarnation}, std::move(contents), ""}));
  }
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, old);
  if (session->incarnation() == incarnation) return session->Describe();
  session->Touch();
  POSEWIRE_RETURN_IF_ERROR(sessions_.Activate(session));
  return Committed(sessions_, session, Durability::kCheckpoint, [&] {
    auto info = session->Replace(std::move(contents), request.request_id());
    if (info.ok()) host_.Tell(name, "session restored");
    return info;
  });
}

absl::StatusOr<v1::RecordingInfo> Engine::StartRecording(const v1::StartRecordingRequest& request) {
  POSEWIRE_RETURN_IF_ERROR(CheckRequestId(request.request_id()));
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, Find(request.session(), request.min_sequence()));
  return Committed(sessions_, session, Durability::kCheckpoint, [&] {
    return session->StartRecording(request.recording(), request.request_id());
  });
}

absl::StatusOr<v1::RecordingInfo> Engine::StopRecording(const v1::StopRecordingRequest& request) {
  POSEWIRE_RETURN_IF_ERROR(CheckRequestId(request.request_id()));
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, Find(request.session(), request.min_sequence()));
  return Committed(sessions_, session, Durability::kCheckpoint,
                   [&] { return session->StopRecording(request.request_id()); });
}

Engine::Usage Engine::Measure() {
  Usage usage{.library = host_.library.Measure()};
  for (const Hosted& session : sessions_.table().All()) {
    const SessionSummary::Progress summary = session->Measure();
    ++usage.sessions;
    usage.characters += summary.characters;
    usage.watchers += summary.watchers;
    usage.session_bytes += summary.memory_bytes;
    usage.checkpoint_age = std::max(usage.checkpoint_age, sessions_.CheckpointAge(session));
  }
  return usage;
}

void Engine::Stop() {
  host_.alarms.Stop();
  host_.workers.Stop();
  Drain();
}

absl::Status Engine::PrepareClock(double tick_rate) {
  if (tick_rate == 0) return absl::OkStatus();
  POSEWIRE_RETURN_IF_ERROR(CheckRange("tick_rate", tick_rate, 1, 1000));
  return StartThreads();
}

absl::StatusOr<Hosted> Engine::Find(const std::string& name, uint64_t min_sequence) {
  absl::StatusOr<Hosted> session = sessions_.Find(name);
  if (!session.ok() || min_sequence == 0) return session;
  const v1::SessionInfo info = (*session)->DescribeBriefly();
  if (info.sequence() >= min_sequence || info.tick_rate() > 0) return session;
  return Failure(Reason::kSessionBehind, "min_sequence",
                 absl::StrCat("is ", min_sequence, ", but session ", Quoted(name),
                              " stands at step ", info.sequence()));
}

}  // namespace posewire
