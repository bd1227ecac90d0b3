// This server's hold on one session: its lease, its ownership state and its checkpoints' schedule.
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
#include "server/store/records.h"

namespace posewire {

// Thread-safe, and never waits for a step or the store.
class SessionLease final : public ChangeListener {
 public:
  SessionLease(Lease lease, const RecoveryOptions& options)
      : schedule_(options), lease_(std::move(lease)) {}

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

  // Under the session's lock: completes the copy, and returns the lease to write it under.
  Lease NoteCopied(SessionCopy& copy);

  CheckpointSchedule& schedule() { return schedule_; }
  // Held from taking a copy until the store has answered, so that copies land in order.
  std::mutex& writing() { return writing_; }

  void OnChange() override { schedule_.NoteChange(); }
  void OnUrgentChange() override { schedule_.NoteUrgentChange(); }
  void OnGraphUsed(const std::string& id) override;
  void OnActive() override {
    if (at_rest()) Apply(OwnershipEvent::kActivated);
  }
  void OnWriterLeft() override { Apply(OwnershipEvent::kWentIdle); }

 private:
  CheckpointSchedule schedule_;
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
