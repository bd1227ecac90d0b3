// An engine with what keeps it: a store, or nothing.
#pragma once

#include <memory>
#include <string>

#include "engine/engine.h"
#include "server/recovery/library/stored_library.h"
#include "server/recovery/session_ownership.h"

namespace posewire {

class ServerEngine {
 public:
  // Without a store it keeps nothing, but idle sessions still expire. The store and the observer
  // must outlive the result.
  static std::unique_ptr<ServerEngine> Create(const EngineOptions& options, Store* store,
                                              const RecoveryOptions& recovery,
                                              RecoveryObserver& observer);

  virtual ~ServerEngine() = default;

  virtual Engine& engine() = 0;
  // Starts the threads that keep it, but not the engine's own.
  virtual absl::Status StartMaintenance() = 0;
  // As in SessionOwnership.
  virtual void Advertise(const std::string& /*address*/) {}
};

class StoredEngine final : public ServerEngine {
 public:
  StoredEngine(const EngineOptions& options, Store& store, const RecoveryOptions& recovery,
               RecoveryObserver& observer)
      : library_(store, options.quota),
        host_(options, library_.library()),
        sessions_(host_, store, recovery, observer),
        engine_(host_, sessions_) {}

  Engine& engine() override { return engine_; }
  absl::Status StartMaintenance() override;
  void Advertise(const std::string& address) override { sessions_.Advertise(address); }
  SessionMaintenance& maintenance() { return sessions_.maintenance(); }

 private:
  StoredLibrary library_;
  Host host_;
  SessionOwnership sessions_;
  Engine engine_;
};

}  // namespace posewire
