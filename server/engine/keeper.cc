#include "server/engine/keeper.h"

#include <algorithm>
#include <span>
#include <system_error>

#include "core/base/status.h"
#include "server/sessions/thread.h"

namespace posewire {
namespace {

constexpr auto kCheckpointPoll = std::chrono::milliseconds(50);
constexpr size_t kCoresPerCheckpointThread = 4;
constexpr int kRenewalsPerLease = 6;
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

Keeper::Keeper(Host& host, SessionTable& table, CheckpointWriter& writer)
    : host_(host),
      table_(table),
      writer_(writer),
      shared_(host.store != nullptr && host.store->IsShared()) {
  if (host.store != nullptr) checkpoints_ = std::thread([this] { RunCheckpoints(); });
  if (host.store == nullptr && host.recovery.session_expiry.count() == 0) return;
  try {
    leases_ = std::thread([this] { RunLeases(); });
  } catch (const std::system_error&) {
    // No destructor will run, and a thread that is left unjoined ends the process.
    Stop();
    throw;
  }
}

void Keeper::StopCheckpoints() {
  {
    const std::lock_guard lock(mutex_);
    stop_checkpoints_ = true;
  }
  changed_.notify_all();
  if (checkpoints_.joinable()) checkpoints_.join();
}

void Keeper::Stop() {
  {
    const std::lock_guard lock(mutex_);
    stop_leases_ = true;
  }
  StopCheckpoints();
  if (leases_.joinable()) leases_.join();
  confirmed_until_ = Clock::time_point::max();
}

bool Keeper::TrustsSilence() const { return Clock::now() >= distrust_until_.load(); }

void Keeper::AwaitLeases() {
  const auto confirmed = [this] { return Clock::now() < confirmed_until_.load(); };
  if (!shared_ || confirmed()) return;
  std::unique_lock lock(mutex_);
  // A store that is merely slow must not hold up every call.
  if (!changed_.wait_for(lock, std::chrono::seconds(1), confirmed)) {
    confirmed_until_ = Clock::time_point::max();
  }
}

bool Keeper::Rest(Clock::duration time, const bool& stop) {
  std::unique_lock lock(mutex_);
  return !changed_.wait_for(lock, time, [&] { return stop; });
}

void Keeper::RunCheckpoints() {
  const auto interval = host_.recovery.checkpoint_interval;
  const size_t most_threads = std::thread::hardware_concurrency() / kCoresPerCheckpointThread;
  while (Rest(std::min(interval, kCheckpointPoll), stop_checkpoints_)) {
    std::vector<Hosted> due = table_.All();
    std::erase_if(due, [&, now = Clock::now()](const Hosted& session) {
      return !session->stored().IsDue(now, interval);
    });
    const std::vector<std::span<const Hosted>> trips = IntoTrips(due);
    std::atomic<size_t> taken = 0;
    const auto write = [&] {
      for (size_t trip = taken++; trip < trips.size() && Rest({}, stop_checkpoints_);
           trip = taken++) {
        for (const auto& written :
             writer_.Write(trips[trip], CheckpointWriter::Purpose::kCheckpoint)) {
          writer_.Settle(written.session, written.lease, written.outcome.status());
        }
      }
    };
    // One thread keeps up with a few hundred matches, and a large machine runs more.
    std::vector<std::thread> helpers;
    while (helpers.size() + 1 < std::min(trips.size(), most_threads)) {
      // Without it, the others make its trips.
      StartThread(helpers.emplace_back(), write).IgnoreError();
    }
    write();
    for (std::thread& helper : helpers) {
      if (helper.joinable()) helper.join();
    }
  }
}

void Keeper::RunLeases() {
  const Clock::duration lease = host_.recovery.lease;
  const Clock::duration period = lease / kRenewalsPerLease;
  while (Rest(period, stop_leases_)) {
    // Each expiry waits for the store, and the other sessions' leases must not lapse meanwhile.
    ExpireIdle(table_.All(), Clock::now() + period);
    if (host_.store == nullptr) continue;
    const Clock::time_point start = Clock::now();
    absl::Status status = RenewLeases(table_.All());
    if (status.ok()) status = ExpireOrphans();
    if (!status.ok()) distrust_until_ = Clock::now() + lease;
    const std::lock_guard lock(mutex_);
    confirmed_until_ = status.ok() ? start + lease : Clock::time_point::max();
    changed_.notify_all();
  }
}

void Keeper::ExpireIdle(const std::vector<Hosted>& sessions, Clock::time_point deadline) {
  const auto expiry = host_.recovery.session_expiry;
  if (expiry.count() == 0) return;
  for (const Hosted& session : sessions) {
    const Clock::time_point now = Clock::now();
    if (session->IdleTime(now) < expiry || now > deadline) continue;
    // Another server may have taken it while this one was paused or cut off.
    if (shared_ && !writer_.Renew({&session, 1}).ok()) return;
    const SessionTable::NameLock lock(table_, session->name());
    if (table_.Find(session->name()) != session || session->IdleTime(Clock::now()) < expiry) {
      continue;
    }
    if (!writer_.DeleteLocked(session).ok()) return;
    host_.Tell(session->name(), CustodyChange::kExpired);
  }
}

absl::Status Keeper::RenewLeases(const std::vector<Hosted>& sessions) {
  // Nobody else can take a session from a store that is not shared, so only expiry is put off.
  const auto expiry = host_.recovery.session_expiry;
  const Clock::time_point now = Clock::now();
  if (!shared_ && (expiry.count() == 0 || now < renew_after_)) return absl::OkStatus();
  for (std::span<const Hosted> left = sessions; !left.empty();) {
    const size_t count = std::min(left.size(), kRenewalsPerTrip);
    POSEWIRE_RETURN_IF_ERROR(writer_.Renew(left.first(count)));
    left = left.subspan(count);
  }
  renew_after_ = now + expiry / 2;
  return absl::OkStatus();
}

absl::Status Keeper::ExpireOrphans() {
  // Without any call, a server that has no sessions would not notice that the store is away.
  if (!TrustsSilence() || host_.recovery.session_expiry.count() == 0) {
    return host_.store->ListSessions("", 1).status();
  }
  POSEWIRE_ASSIGN_OR_RETURN(const auto names, host_.store->ExpireSessions(kExpiriesPerTrip));
  for (const std::string& name : names) host_.Tell(name, CustodyChange::kOrphanExpired);
  return absl::OkStatus();
}

}  // namespace posewire
