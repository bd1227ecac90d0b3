#include "server/recovery/journal_writer.h"

#include <optional>
#include <utility>
#include <vector>

#include "core/base/status.h"

namespace posewire {

absl::Status JournalWriter::Flush(const Hosted& session) {
  SessionJournal& journal = SessionLease::Of(session).journal();
  const uint64_t serial = journal.position().serial;
  absl::Status status = journal.IsStored(serial) ? absl::OkStatus() : WriteInGroup(session);
  if (status.ok() && !journal.IsStored(serial)) {
    const NameLock lock(owned_.table, session->name());
    // Those who waited for the lock share its holder's checkpoint.
    if (!journal.IsStored(serial)) status = checkpoints_.WriteNow(session).status();
  }
  if (journal.IsStored(serial)) return absl::OkStatus();
  journal.NoteFailure(serial);
  return status;
}

absl::Status JournalWriter::WriteInGroup(const Hosted& session) {
  const MutexLock lock(mutex_);
  const std::shared_ptr<Group> group = next_;
  group->sessions.insert(session);
  while (writing_ && !group->done) written_.Wait(mutex_);
  if (group->done) return group->outcome;

  writing_ = true;
  next_ = std::make_shared<Group>();
  RunUnlocked(mutex_, [&] { group->outcome = Write(group->sessions); });
  group->done = true;
  writing_ = false;
  written_.SignalAll();
  return group->outcome;
}

absl::Status JournalWriter::Write(const std::set<Hosted>& sessions) const {
  std::vector<SessionWrite> writes;
  std::vector<SessionJournal*> journals;
  for (const Hosted& session : sessions) {
    SessionLease& held = SessionLease::Of(session);
    std::optional<Journal> entries = held.journal().Unstored();
    if (!entries || entries->empty()) continue;
    writes.push_back(
        {.lease = held.lease(), .lifetime = owned_.lifetime(), .journal = *std::move(entries)});
    journals.push_back(&held.journal());
  }
  if (writes.empty()) return absl::OkStatus();
  POSEWIRE_ASSIGN_OR_RETURN(const auto outcomes, owned_.store.WriteSessions(writes));
  for (size_t i = 0; i < writes.size(); ++i) {
    if (outcomes[i].ok()) journals[i]->NoteStored({.serial = writes[i].journal.rbegin()->first});
  }
  return absl::OkStatus();
}

}  // namespace posewire
