// The sessions that this server owns, and the ways in which one stops being so.
#pragma once

#include <atomic>
#include <chrono>
#include <utility>

#include "engine/sessions/session_table.h"
#include "server/recovery/encoding_slots.h"
#include "server/recovery/failure_detector.h"
#include "server/recovery/job_threads.h"
#include "server/recovery/recent_deletions.h"
#include "server/recovery/recovery_observer.h"
#include "server/recovery/session_lease.h"
#include "server/store/store.h"

namespace posewire {

using NameLock = SessionTable::NameLock;

// Whether a write was refused because the session has been claimed or removed.
inline bool IsLeaseLost(const absl::Status& outcome) {
  return absl::IsAborted(outcome) || absl::IsNotFound(outcome);
}

// What the classes of this folder share. Thread-safe.
struct OwnedSessions {
  OwnedSessions(Host& host, Store& store, RecoveryOptions settings, RecoveryObserver& observer)
      : host(host),
        store(store),
        options(std::move(settings)),
        observer(observer),
        table(host),
        detector(options, store.IsShared()) {}

  // How long the store keeps a session after a write. Zero: for ever.
  std::chrono::milliseconds lifetime() const;

  // Drops the session if `outcome` says that `lease` is lost, and it has no newer one. A session
  // that is busy is left to another thread.
  void DropIfLost(const Hosted& session, const Lease& lease, const absl::Status& outcome);

  // The rest need the name's lock, which the one above takes.
  void DropIfLostLocked(const Hosted& session, const Lease& lease, const absl::Status& outcome);
  // Takes up a claim of this server's own that landed after its caller gave up, if `stored` is one.
  static bool AdoptOwnClaim(const Hosted& session, const StoredSession& stored);
  // Removes it from the store, and remembers that.
  absl::Status DeleteStored(const SessionId& id);
  // The same, and then drops it.
  absl::Status Delete(const Hosted& session);
  // Applies an event that ends ownership, and closes the session with `status`. False, with nothing
  // done, if ownership had ended already.
  bool Drop(const Hosted& session, OwnershipEvent event, const absl::Status& status);

  // Whether `outcome` ends `lease`, and the session has no newer one. It may ask the store.
  bool HasLost(const Hosted& session, const Lease& lease, const absl::Status& outcome);
  void DropLost(const Hosted& session, const absl::Status& outcome);

  Host& host;
  Store& store;
  const RecoveryOptions options;
  RecoveryObserver& observer;
  SessionTable table;
  FailureDetector detector;
  std::atomic<uint64_t> leases_made = 0;
  RecentDeletions deletions;
  EncodingSlots large_checkpoints;
  // Last, since its jobs use the rest.
  JobThreads threads;
};

}  // namespace posewire
