// This server's hold on one session: its lease, ownership state, journal and checkpoint schedule.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "common/mutex.h"
#include "engine/sessions/hosted_session.h"
#include "server/recovery/checkpoint_schedule.h"
#include "server/recovery/ownership_state.h"
#include "server/recovery/session_journal.h"
#include "server/store/records.h"

namespace posewire {

// Thread-safe, and never waits for a step or the store.
class SessionLease final : public ChangeListener {
 public:
  // `journal_serial` is that of the last entry which the session has applied. `ordinal` is as for
  // CheckpointSchedule.
  SessionLease(Lease lease, const RecoveryOptions& options, uint64_t journal_serial,
               uint64_t ordinal)
      : schedule_(options, ordinal), journal_(journal_serial), lease_(std::move(lease)) {}

  // Every session that server/recovery makes or loads has one as its listener.
  static SessionLease& Of(const Hosted& session) {
    return static_cast<SessionLease&>(session->listener());
  }

  Lease lease() const;
  void set_lease(Lease lease);

  // As NextState(). An event that cannot happen changes nothing.
  std::optional<OwnershipState> Apply(OwnershipEvent event);
  // Whether its checkpoints say that they are its latest state.
  bool at_rest() const { return rest_epoch_ != 0; }
  bool releasing() const;

  // Under the session's lock: completes the copy, and returns the lease to write it under. A copy
  // for a release is the session's latest state.
  Lease NoteCopied(SessionCopy& copy, bool for_release);

  CheckpointSchedule& schedule() { return schedule_; }
  SessionJournal& journal() { return journal_; }
  // Held from taking a copy until the store has answered, so that copies land in order.
  std::mutex& writing() { return writing_; }

  void OnChange() override { schedule_.NoteChange(); }
  void OnUrgentChange() override;
  void OnQueued(const storage::v1::JournalEntry& entry) override;
  void OnGraphUsed(const std::string& id) override;
  bool MayChange() const override { return !at_rest(); }
  void OnActive() override {
    if (at_rest()) Apply(OwnershipEvent::kActivated);
  }
  void OnWriterLeft() override { Apply(OwnershipEvent::kWentIdle); }

 private:
  CheckpointSchedule schedule_;
  SessionJournal journal_;
  std::mutex writing_;
  // The lease's epoch as the session stopped changing; 0 while it is active.
  std::atomic<uint64_t> rest_epoch_ = 0;

  mutable Mutex mutex_;
  Lease lease_ ABSL_GUARDED_BY(mutex_);
  OwnershipState state_ ABSL_GUARDED_BY(mutex_) = OwnershipState::kActive;
  // The ids of the graphs that the last copy had the store keep.
  std::set<std::string> kept_graphs_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace posewire
