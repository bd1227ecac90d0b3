#include "engine/in_memory_sessions.h"

#include <utility>

#include "core/base/status.h"

namespace posewire {
namespace {

absl::Status NoStore() {
  return Failure(Reason::kNoStore, "", "this engine has no store to write a checkpoint to");
}

}  // namespace

bool InMemorySessions::ExpireIfIdle(const Hosted& session, std::chrono::nanoseconds expiry,
                                    HostedSession::Clock::time_point now) {
  if (session->IdleTime(now) < expiry) return false;
  const NameLock lock(table_, session->name());
  if (table_.Find(session->name()) != session || session->IdleTime(now) < expiry) return false;
  table_.Remove(session, absl::OkStatus());
  return true;
}

absl::StatusOr<Hosted> InMemorySessions::Find(const std::string& name) {
  if (Hosted session = table_.Find(name)) {
    session->Touch();
    return session;
  }
  // It may be being made.
  const NameLock lock(table_, name);
  return FindLocked(name);
}

absl::StatusOr<v1::SessionInfo> InMemorySessions::Create(NewSession made) {
  const NameLock lock(table_, made.id.name);
  if (auto answer = table_.AnswerIfTaken(made.id)) return *std::move(answer);
  const std::string recording = made.recording;
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session,
                            table_.Build(std::move(made), std::make_unique<ChangeListener>()));
  return table_.Open(session, recording);
}

absl::Status InMemorySessions::Delete(const std::string& name) {
  const NameLock lock(table_, name);
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, FindLocked(name));
  table_.Remove(session, absl::OkStatus());
  host_.Tell(name, "session deleted");
  return absl::OkStatus();
}

absl::StatusOr<v1::ListSessionsResponse> InMemorySessions::List(
    const v1::ListSessionsRequest& request) {
  return table_.List(request);
}

absl::Status InMemorySessions::Attach(const v1::StepRequest& request, v1::StepResponse* reply) {
  const NameLock lock(table_, request.session());
  POSEWIRE_RETURN_IF_ERROR(table_.CheckNotDraining());
  POSEWIRE_ASSIGN_OR_RETURN(const Hosted session, FindLocked(request.session()));
  session->Touch();
  const auto fenced =
      FenceAttach(request, session->incarnation(), session->DescribeBriefly().epoch(), reply);
  return fenced ? *fenced : session->Attach(request, reply);
}

absl::StatusOr<v1::CheckpointSessionResponse> InMemorySessions::Checkpoint(
    const Hosted& /*session*/, uint64_t /*detach_epoch*/) {
  return NoStore();
}

absl::Status InMemorySessions::Release(const v1::ReleaseSessionRequest& /*request*/) {
  return NoStore();
}

size_t InMemorySessions::Drain() {
  table_.StartDraining();
  table_.AwaitLockedNames();
  for (const Hosted& session : table_.All()) {
    const NameLock lock(table_, session->name());
    table_.Remove(session, table_.CheckNotDraining());
  }
  return 0;
}

absl::StatusOr<Hosted> InMemorySessions::FindLocked(const std::string& name) const {
  if (Hosted session = table_.Find(name)) return session;
  POSEWIRE_RETURN_IF_ERROR(table_.CheckNotDraining());
  return table_.NotFound(name);
}

}  // namespace posewire
