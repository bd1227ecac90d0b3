// The persistence that keeps nothing: a session that is not in memory does not exist.
#pragma once

#include "engine/persistence.h"

namespace posewire {

class InMemorySessions final : public SessionPersistence {
 public:
  explicit InMemorySessions(Host& host) : host_(host), table_(host) {}

  // Deletes the session if it has been idle for `expiry`. Only one thread may call it.
  bool ExpireIfIdle(const Hosted& session, std::chrono::nanoseconds expiry,
                    HostedSession::Clock::time_point now);

  const SessionTable& table() const override { return table_; }
  std::string OwnerOf(const std::string& /*name*/) override { return ""; }
  absl::StatusOr<Hosted> Find(const std::string& name) override;
  absl::StatusOr<Hosted> Seize(const std::string& name) override { return Find(name); }
  absl::StatusOr<v1::SessionInfo> Create(NewSession made) override;
  absl::Status Delete(const std::string& name) override;
  absl::StatusOr<v1::ListSessionsResponse> List(const v1::ListSessionsRequest& request) override;
  absl::Status Attach(const v1::StepRequest& request, v1::StepResponse* reply) override;
  absl::Status Activate(const Hosted& /*session*/) override { return absl::OkStatus(); }
  absl::Status Commit(const Hosted& /*session*/, Durability /*durability*/,
                      absl::FunctionRef<absl::Status()> change) override {
    return change();
  }
  absl::StatusOr<v1::CheckpointSessionResponse> Checkpoint(const Hosted& session,
                                                           uint64_t detach_epoch) override;
  absl::Status Release(const v1::ReleaseSessionRequest& request) override;
  std::chrono::nanoseconds CheckpointAge(const Hosted& /*session*/) const override { return {}; }
  size_t Drain() override;

 private:
  using NameLock = SessionTable::NameLock;

  // Needs the name's lock.
  absl::StatusOr<Hosted> FindLocked(const std::string& name) const;

  Host& host_;
  SessionTable table_;
};

}  // namespace posewire
