#include "server/recovery/session_maintenance.h"

#include <algorithm>
#include <atomic>
#include <span>

#include "common/thread.h"
#include "core/base/status.h"

namespace posewire {
namespace {

constexpr auto kCheckpointPoll = std::chrono::milliseconds(50);
constexpr size_t kCoresPerCheckpointThread = 4;
// Of one trip to the store, which others wait behind.
constexpr size_t kBytesPerTrip = size_t{4} << 20;
constexpr size_t kRenewalsPerTrip = 512;
constexpr size_t kExpiriesPerTrip = 100;

std::vector<std::span<const Hosted>> IntoTrips(std::span<const Hosted> sessions) {
  std::vector<std::span<const Hosted>> trips;
  while (!sessions.empty()) {
    // A large session goes alone, so that a store that refuses it refuses no other.
    size_t count = 0;
    for (size_t bytes = 0; count < sessions.size(); ++count) {
      bytes += sessions[count]->Measure().memory_bytes;
      if (count > 0 && bytes > kBytesPerTrip) break;
    }
    trips.push_back(sessions.first(count));
    sessions = sessions.subspan(count);
  }
  return trips;
}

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
  owned_.detector.NoteStopped();
}

void SessionMaintenance::WriteDueCheckpoints() {
  static const size_t kMostThreads =
      std::thread::hardware_concurrency() / kCoresPerCheckpointThread;
  std::vector<Hosted> due = owned_.table.All();
  std::erase_if(
      due, [](const Hosted& session) { return !SessionLease::Of(session).schedule().IsDue(); });
  const std::vector<std::span<const Hosted>> trips = IntoTrips(due);
  std::atomic<size_t> taken = 0;
  const auto write = [&] {
    for (size_t trip = taken++; trip < trips.size() && !checkpoints_.stopping(); trip = taken++) {
      for (const auto& written :
           writer_.Write(trips[trip], CheckpointWriter::Purpose::kCheckpoint)) {
        owned_.DropIfLost(written.session, written.lease, written.outcome.status());
      }
    }
  };
  // One thread keeps up with a few hundred matches, and a large machine runs more.
  std::vector<std::thread> helpers;
  while (helpers.size() + 1 < std::min(trips.size(), kMostThreads)) {
    // Without it, the others make its trips.
    StartThread(helpers.emplace_back(), write).IgnoreError();
  }
  write();
  for (std::thread& helper : helpers) {
    if (helper.joinable()) helper.join();
  }
}

void SessionMaintenance::RenewAndExpire() {
  // Each expiry waits for the store, and the other sessions' leases must not lapse meanwhile.
  ExpireIdle(owned_.options.now() + renewal_period());
  const TimePoint start = owned_.options.now();
  owned_.detector.NoteRenewal(start, RenewLeases().ok() && ExpireOrphans().ok());
}

void SessionMaintenance::ExpireIdle(TimePoint deadline) {
  const auto expiry = owned_.options.session_expiry;
  if (expiry.count() == 0) return;
  for (const Hosted& session : owned_.table.All()) {
    const TimePoint now = owned_.options.now();
    if (session->IdleTime(now) < expiry || now > deadline) continue;
    // Another server may have taken it while this one was paused or cut off.
    if (owned_.store.IsShared() && !writer_.Renew({&session, 1}).ok()) return;
    const NameLock lock(owned_.table, session->name());
    if (owned_.table.Find(session->name()) != session ||
        session->IdleTime(owned_.options.now()) < expiry) {
      continue;
    }
    if (!owned_.Delete(session).ok()) return;
    owned_.observer.OnOwnershipChange(session->name(), OwnershipChange::kExpired);
  }
}

absl::Status SessionMaintenance::RenewLeases() {
  // Nobody else can take a session from a store that is not shared, so only expiry is put off.
  const auto expiry = owned_.options.session_expiry;
  const TimePoint now = owned_.options.now();
  if (!owned_.store.IsShared() && (expiry.count() == 0 || now < renew_after_)) {
    return absl::OkStatus();
  }
  const std::vector<Hosted> sessions = owned_.table.All();
  for (std::span<const Hosted> left = sessions; !left.empty();) {
    const size_t count = std::min(left.size(), kRenewalsPerTrip);
    POSEWIRE_RETURN_IF_ERROR(writer_.Renew(left.first(count)));
    left = left.subspan(count);
  }
  renew_after_ = now + expiry / 2;
  return absl::OkStatus();
}

absl::Status SessionMaintenance::ExpireOrphans() {
  // Without any call, a server that has no sessions would not notice that the store is away.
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
