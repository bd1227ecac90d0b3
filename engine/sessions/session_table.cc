#include "engine/sessions/session_table.h"

#include <utility>

#include "core/base/names.h"
#include "core/base/status.h"
#include "engine/library/missing_name.h"
#include "engine/library/paging.h"

namespace posewire {

absl::Status SessionExists(const std::string& name) {
  return Failure(Reason::kSessionExists, "", "there is already a session " + Quoted(name));
}

SessionTable::NameLock::NameLock(SessionTable& table, std::string name, IfBusy if_busy)
    : table_(table), name_(std::move(name)) {
  const MutexLock lock(table_.names_mutex_);
  while (!table_.locked_names_.insert(name_).second) {
    if (if_busy == IfBusy::kGiveUp) return;
    table_.name_unlocked_.Wait(table_.names_mutex_);
  }
  held_ = true;
}

SessionTable::NameLock::~NameLock() {
  if (!held_) return;
  const MutexLock lock(table_.names_mutex_);
  table_.locked_names_.erase(name_);
  table_.name_unlocked_.SignalAll();
}

Hosted SessionTable::Find(const std::string& name) const {
  const ReaderLock lock(mutex_);
  const auto entry = sessions_.find(name);
  return entry == sessions_.end() ? nullptr : entry->second;
}

std::vector<Hosted> SessionTable::All() const {
  const ReaderLock lock(mutex_);
  std::vector<Hosted> all;
  all.reserve(sessions_.size());
  for (const auto& entry : sessions_) all.push_back(entry.second);
  return all;
}

absl::StatusOr<v1::ListSessionsResponse> SessionTable::List(
    const v1::ListSessionsRequest& request) const {
  const ReaderLock lock(mutex_);
  v1::ListSessionsResponse page;
  POSEWIRE_RETURN_IF_ERROR(
      FillPage(sessions_, request, &page, [&](const std::string&, const Hosted& session) {
        *page.add_sessions() = session->DescribeBriefly();
      }));
  return page;
}

absl::Status SessionTable::NotFound(const std::string& name) const {
  if (name.empty()) return InvalidField("session", "must be a session's name");
  constexpr size_t kMostSuggestions = 32;
  const ReaderLock lock(mutex_);
  return Failure(Reason::kSessionNotFound, "session",
                 MissingName("session", name, sessions_, kMostSuggestions));
}

void SessionTable::AwaitLockedNames() {
  const MutexLock lock(names_mutex_);
  const std::set<std::string> locked = locked_names_;
  for (const std::string& name : locked) {
    while (locked_names_.contains(name)) name_unlocked_.Wait(names_mutex_);
  }
}

absl::Status SessionTable::CheckNotDraining() const {
  if (!draining_) return absl::OkStatus();
  return Failure(Reason::kShuttingDown, "", "the server is stopping");
}

std::optional<absl::StatusOr<v1::SessionInfo>> SessionTable::AnswerIfTaken(
    const SessionId& id) const {
  using Answer = absl::StatusOr<v1::SessionInfo>;
  if (const absl::Status open = CheckNotDraining(); !open.ok()) return Answer(open);
  const Hosted existing = Find(id.name);
  if (existing == nullptr) return std::nullopt;
  return existing->incarnation() == id.incarnation ? existing->Describe() : SessionExists(id.name);
}

absl::StatusOr<Hosted> SessionTable::Build(NewSession made,
                                           std::unique_ptr<ChangeListener> listener) const {
  POSEWIRE_ASSIGN_OR_RETURN(made.contents.place, host_.quota.ReserveSession());
  if (!made.recording.empty()) {
    POSEWIRE_RETURN_IF_ERROR(host_.recordings.CheckUnused(made.recording));
  }
  return std::make_shared<HostedSession>(host_, std::move(made.id), 1, std::move(made.contents),
                                         std::move(listener));
}

absl::StatusOr<v1::SessionInfo> SessionTable::Open(const Hosted& session,
                                                   const std::string& recording) {
  if (!recording.empty()) POSEWIRE_RETURN_IF_ERROR(session->StartRecording(recording, "").status());
  absl::StatusOr<v1::SessionInfo> info = session->Describe();
  Insert(session);
  host_.Tell(session->name(), "session created");
  return info;
}

void SessionTable::Insert(const Hosted& session) {
  {
    const WriterLock lock(mutex_);
    sessions_[session->name()] = session;
  }
  session->Start();
}

void SessionTable::Remove(const Hosted& session, const absl::Status& status,
                          bool finish_recording) {
  {
    const WriterLock lock(mutex_);
    sessions_.erase(session->name());
  }
  session->Close(status, finish_recording);
}

}  // namespace posewire
