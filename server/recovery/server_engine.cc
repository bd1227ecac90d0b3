#include "server/recovery/server_engine.h"

#include <utility>

#include "engine/embedded_engine.h"

namespace posewire {
namespace {

class StorelessEngine final : public ServerEngine {
 public:
  StorelessEngine(const EngineOptions& options, RecoveryOptions recovery,
                  RecoveryObserver& observer)
      : embedded_(options), recovery_(std::move(recovery)), observer_(observer) {}

  Engine& engine() override { return embedded_.engine(); }

  absl::Status StartMaintenance() override {
    if (recovery_.session_expiry.count() == 0) return absl::OkStatus();
    const auto period = std::chrono::nanoseconds(recovery_.lease) / kRenewalsPerLease;
    return expiry_.Start(period, [this, period] {
      InMemorySessions& sessions = embedded_.sessions();
      for (const Hosted& session : sessions.table().All()) {
        if (!sessions.ExpireIfIdle(session, recovery_.session_expiry, recovery_.now())) continue;
        observer_.OnOwnershipChange(session->name(), OwnershipChange::kExpired);
      }
      return period;
    });
  }

 private:
  EmbeddedEngine embedded_;
  const RecoveryOptions recovery_;
  RecoveryObserver& observer_;
  PeriodicThread expiry_;
};

}  // namespace

std::unique_ptr<ServerEngine> ServerEngine::Create(const EngineOptions& options, Store* store,
                                                   const RecoveryOptions& recovery,
                                                   RecoveryObserver& observer) {
  if (store == nullptr) return std::make_unique<StorelessEngine>(options, recovery, observer);
  return std::make_unique<StoredEngine>(options, *store, recovery, observer);
}

absl::Status StoredEngine::StartMaintenance() {
  POSEWIRE_RETURN_IF_ERROR(library_.StartPrefetching());
  return maintenance().Start();
}

}  // namespace posewire
