// Keeps an engine's sessions in a store, each under a lease. docs/recovery.md has the protocol.
#pragma once

#include <string>

#include "engine/persistence.h"
#include "server/recovery/handover.h"
#include "server/recovery/journal_writer.h"
#include "server/recovery/session_maintenance.h"

namespace posewire {

// Where another live server has the session, calls fail with Elsewhere().
class SessionOwnership final : public SessionPersistence {
 public:
  // All but `options` must outlive it.
  SessionOwnership(Host& host, Store& store, RecoveryOptions options, RecoveryObserver& observer);

  // The HOST:PORT at which servers that share the store can reach this one.
  void Advertise(const std::string& address) { owned_.detector.Advertise(address); }
  // Nothing runs in the background until it is started.
  SessionMaintenance& maintenance() { return maintenance_; }

  const SessionTable& table() const override { return owned_.table; }
  std::string OwnerOf(const std::string& name) override;
  absl::StatusOr<Hosted> Find(const std::string& name) override;
  absl::StatusOr<Hosted> Seize(const std::string& name) override;
  absl::StatusOr<v1::SessionInfo> Create(NewSession made) override;
  absl::Status Delete(const std::string& name) override;
  absl::StatusOr<v1::ListSessionsResponse> List(const v1::ListSessionsRequest& request) override;
  absl::Status Attach(const v1::StepRequest& request, v1::StepResponse* reply) override;
  absl::Status Activate(const Hosted& session) override;
  absl::Status Commit(const Hosted& session, Durability durability,
                      absl::FunctionRef<absl::Status()> change) override;
  absl::StatusOr<v1::CheckpointSessionResponse> Checkpoint(const Hosted& session,
                                                           uint64_t detach_epoch) override;
  absl::Status Release(const v1::ReleaseSessionRequest& request) override;
  std::chrono::nanoseconds CheckpointAge(const Hosted& session) const override;
  size_t Drain() override;

 private:
  // As a Recordings::SessionFinder.
  absl::StatusOr<std::string> SessionRecordedTo(const std::string& recording);

  OwnedSessions owned_;
  const SessionLoader loader_{owned_};
  const CheckpointWriter writer_{owned_};
  const Reclaimer reclaimer_{owned_};
  JournalWriter journals_{owned_};
  const Handover handover_{owned_};
  SessionMaintenance maintenance_{owned_};
};

}  // namespace posewire
