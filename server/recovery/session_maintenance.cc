#include "server/recovery/session_maintenance.h"

#include <algorithm>
#include <atomic>
#include <span>
#include <utility>

#include "common/thread.h"
#include "core/base/status.h"

namespace posewire {
namespace {

constexpr auto kCheckpointPoll = std::chrono::milliseconds(50);
constexpr size_t kRenewalsPerTrip = 512;
constexpr size_t kExpiriesPerTrip = 100;

}  // namespace

absl::Status SessionMaintenance::Start() {
  const auto poll = std::min(owned_.options.checkpoint_interval, kCheckpointPoll);
  POSEWIRE_RETURN_IF_ERROR(checkpoints_.Start(poll, [this, poll] {
    WriteDueCheckpoints();
    return poll;
  }));
  return leases_.Start(renewal_period(), [this] {
    RenewAndExpire();
    return renewal_period();
  });
}

void SessionMaintenance::Stop() {
  leases_.Stop();
  checkpoints_.Stop();
  owned_.threads.Join();
  owned_.detector.NoteStopped();
}

void SessionMaintenance::WriteDueCheckpoints() {
  std::vector<std::vector<Hosted>> trips;
  size_t bytes = 0;
  for (const Hosted& session : owned_.table.All()) {
    SessionLease& held = SessionLease::Of(session);
    if (!held.schedule().IsDue() || held.releasing()) continue;
    const size_t size = session->Measure().memory_bytes;
    if (size > kLargeSessionBytes) {
      WriteAlone(session);
      continue;
    }
    if (trips.empty() || bytes + size > kLargeSessionBytes) {
      trips.emplace_back();
      bytes = 0;
    }
    trips.back().push_back(session);
    bytes += size;
  }
  std::atomic<size_t> taken = 0;
  const auto write = [&] {
    for (size_t trip = taken++; trip < trips.size() && !checkpoints_.stopping(); trip = taken++) {
      WriteBatch(trips[trip]);
    }
  };
  // One thread keeps up with a few hundred matches, and a large machine runs more.
  std::vector<std::thread> helpers;
  while (helpers.size() + 1 < std::min(trips.size(), CheckpointThreadCount())) {
    // Without it, the others make its trips.
    StartThread(helpers.emplace_back(), write).IgnoreError();
  }
  write();
  for (std::thread& helper : helpers) {
    if (helper.joinable()) helper.join();
  }
}

void SessionMaintenance::WriteBatch(std::span<const Hosted> sessions) {
  for (const auto& written :
       writer_.Write(sessions, CheckpointWriter::Purpose::kCheckpoint, IfBusy::kGiveUp)) {
    if (absl::IsCancelled(written.outcome.status())) WriteAlone(written.session);
    owned_.DropIfLost(written.session, written.lease, written.outcome.status());
  }
}

void SessionMaintenance::WriteAlone(const Hosted& session) {
  owned_.threads.Run("checkpoint " + session->name(), [this, session] {
    const auto written =
        writer_.Write({&session, 1}, CheckpointWriter::Purpose::kCheckpoint, IfBusy::kWait).front();
    if (!IsLeaseLost(written.outcome.status())) return;
    const NameLock lock(owned_.table, session->name());
    owned_.DropIfLostLocked(session, written.lease, written.outcome.status());
  });
}

void SessionMaintenance::RenewAndExpire() {
  // Each deletion waits for the store, and the other sessions' leases must not lapse meanwhile.
  ExpireIdle(owned_.options.now() + renewal_period());
  const TimePoint start = owned_.options.now();
  const bool renewed = RenewLeases().ok() && ExpireOrphans().ok();
  owned_.detector.NoteRenewal(start, renewed);
  if (!renewed) return;
  SettleFailedReleases();
  RepeatDeletions(owned_.options.now() + renewal_period());
}

void SessionMaintenance::ExpireIdle(TimePoint deadline) {
  const auto expiry = owned_.options.session_expiry;
  if (expiry.count() == 0) return;
  for (const Hosted& session : owned_.table.All()) {
    const TimePoint now = owned_.options.now();
    if (session->IdleTime(now) < expiry || now > deadline) continue;
    // Another server may have taken it while this one was paused or cut off.
    if (owned_.store.IsShared() && !writer_.Renew({&session, 1}).ok()) return;
    const NameLock lock(owned_.table, session->name(), IfBusy::kGiveUp);
    if (!lock.held() || owned_.table.Find(session->name()) != session ||
        session->IdleTime(owned_.options.now()) < expiry) {
      continue;
    }
    if (!owned_.Delete(session).ok()) return;
    owned_.observer.OnOwnershipChange(session->name(), OwnershipChange::kExpired);
  }
}

void SessionMaintenance::RepeatDeletions(TimePoint deadline) {
  for (; !deletions_to_repeat_.empty() && owned_.options.now() <= deadline;
       deletions_to_repeat_.pop_back()) {
    const auto& [name, incarnation] = deletions_to_repeat_.back();
    // The same request id has made it again.
    const Hosted present = owned_.table.Find(name);
    if (present != nullptr && present->incarnation() == incarnation) continue;
    const absl::Status status = owned_.store.DeleteSession(name, incarnation);
    if (!status.ok() && !absl::IsNotFound(status)) return;
  }
}

absl::Status SessionMaintenance::RenewLeases() {
  POSEWIRE_ASSIGN_OR_RETURN(const LeaseChanges changes,
                            owned_.store.Heartbeat(owned_.detector.owner()));
  if (std::exchange(rewind_, changes.rewind) != changes.rewind) {
    const std::vector<Hosted> present = owned_.table.All();
    // Otherwise it may have happened long before this server started.
    if (checked_ || !present.empty()) {
      owned_.host.TellOfFault("", "the store has lost writes",
                              absl::DataLossError("this server is writing back what it has"));
    }
    deletions_to_repeat_ = owned_.deletions.All();
    for (const Hosted& session : present) {
      SessionLease::Of(session).OnUrgentChange();
      SessionLease::Of(session).schedule().EndPause();
    }
  }
  // The heartbeat keeps every lease. Each is renewed by itself only to find one that is lost, and
  // to put off its expiry.
  const auto expiry = owned_.options.session_expiry;
  const TimePoint now = owned_.options.now();
  if (checked_ == changes && (expiry.count() == 0 || now < renew_after_)) return absl::OkStatus();
  const std::vector<Hosted> sessions = owned_.table.All();
  for (std::span<const Hosted> left = sessions; !left.empty();) {
    const size_t count = std::min(left.size(), kRenewalsPerTrip);
    POSEWIRE_RETURN_IF_ERROR(writer_.Renew(left.first(count)));
    left = left.subspan(count);
  }
  renew_after_ = now + expiry / 2;
  checked_ = changes;
  return absl::OkStatus();
}

void SessionMaintenance::SettleFailedReleases() {
  for (const Hosted& session : owned_.table.All()) {
    const SessionLease& held = SessionLease::Of(session);
    if (!held.releasing()) continue;
    // A release that is under way holds the lock, except while the server drains.
    const NameLock lock(owned_.table, session->name(), IfBusy::kGiveUp);
    if (!lock.held() || !held.releasing() || !owned_.table.CheckNotDraining().ok()) continue;
    // The next round tries again.
    reclaimer_.Reactivate(session).IgnoreError();
  }
}

absl::Status SessionMaintenance::ExpireOrphans() {
  // A store that is not shared has no heartbeat, by which its troubles would show.
  if (!owned_.detector.TrustsSilence() || owned_.options.session_expiry.count() == 0) {
    return owned_.store.ListSessions("", 1).status();
  }
  POSEWIRE_ASSIGN_OR_RETURN(const auto names, owned_.store.ExpireSessions(kExpiriesPerTrip));
  for (const std::string& name : names) {
    owned_.observer.OnOwnershipChange(name, OwnershipChange::kOrphanExpired);
  }
  return absl::OkStatus();
}

}  // namespace posewire
