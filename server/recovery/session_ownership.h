// Keeps an engine's sessions in a store, each under a lease. docs/recovery.md has the protocol.
#pragma once

#include <utility>

#include "engine/persistence.h"
#include "server/recovery/handover.h"
#include "server/recovery/session_maintenance.h"

namespace posewire {

// Where another live server has the session, calls fail with Elsewhere().
class SessionOwnership final : public SessionPersistence {
 public:
  // All but `options` must outlive it.
  SessionOwnership(Host& host, Store& store, RecoveryOptions options, RecoveryObserver& observer)
      : owned_(host, store, std::move(options), observer) {}

  // The HOST:PORT at which servers that share the store can reach this one.
  void Advertise(const std::string& address) { owned_.detector.Advertise(address); }
  // Nothing runs in the background until it is started.
  SessionMaintenance& maintenance() { return maintenance_; }

  const SessionTable& table() const override { return owned_.table; }
  absl::StatusOr<Hosted> Find(const std::string& name) override;
  absl::StatusOr<Hosted> Seize(const std::string& name) override;
  absl::StatusOr<v1::SessionInfo> Create(NewSession made) override;
  absl::Status Delete(const std::string& name) override;
  absl::StatusOr<v1::ListSessionsResponse> List(const v1::ListSessionsRequest& request) override;
  absl::Status Attach(const v1::StepRequest& request, v1::StepResponse* reply) override;
  void Activate(const Hosted& session) override;
  absl::StatusOr<v1::CheckpointSessionResponse> Checkpoint(const Hosted& session,
                                                           uint64_t detach_epoch) override;
  absl::Status Release(const v1::ReleaseSessionRequest& request) override;
  std::chrono::nanoseconds CheckpointAge(const Hosted& session) const override;
  void Drain() override;

 private:
  OwnedSessions owned_;
  const SessionLoader loader_{owned_};
  const CheckpointWriter writer_{owned_};
  const Handover handover_{owned_};
  SessionMaintenance maintenance_{owned_};
};

}  // namespace posewire
