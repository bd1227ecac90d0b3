#include "server/recovery/failure_detector.h"

#include "common/naming.h"

namespace posewire {

// An owner is an instance, a space and an address.
std::string AddressOf(const std::string& owner) {
  const size_t space = owner.find(' ');
  return space == std::string::npos ? "" : owner.substr(space + 1);
}

FailureDetector::FailureDetector(const RecoveryOptions& options, bool shared)
    : options_(options), shared_(shared), instance_(MakeUpName("engine")) {}

void FailureDetector::Advertise(const std::string& address) {
  const MutexLock lock(mutex_);
  address_ = address;
}

std::string FailureDetector::owner() const {
  const MutexLock lock(mutex_);
  return instance_ + " " + address_;
}

std::string FailureDetector::LiveOwnerOf(const StoredSession& stored) const {
  std::string address = AddressOf(stored.lease.owner);
  // Whoever had this server's address before it is gone.
  if (!shared_ || address == AddressOf(owner())) return "";
  const bool lapsed = stored.silence >= options_.lease && TrustsSilence();
  return lapsed ? "" : address;
}

bool FailureDetector::TrustsSilence() const {
  return !HeartbeatIsLate() && options_.now() >= distrust_until_.load();
}

// A stall of the store that silences another owner for a whole lease is longer than this.
bool FailureDetector::HeartbeatIsLate() const {
  return renewed_at_.load() < options_.now() - options_.lease * 2 / 3;
}

void FailureDetector::NoteRenewal(TimePoint start, bool renewed) {
  if (!renewed || HeartbeatIsLate()) distrust_until_ = options_.now() + options_.lease;
  if (renewed) renewed_at_ = start;
  const MutexLock lock(mutex_);
  confirmed_until_ = renewed ? start + options_.lease : TimePoint::max();
  renewed_.SignalAll();
}

void FailureDetector::AwaitLeases() {
  if (!shared_ || LeasesConfirmed()) return;
  const auto until = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  const MutexLock lock(mutex_);
  while (!LeasesConfirmed() && renewed_.WaitUntil(mutex_, until)) continue;
  // A store that is merely slow must not hold up every call.
  if (!LeasesConfirmed()) confirmed_until_ = TimePoint::max();
}

}  // namespace posewire
