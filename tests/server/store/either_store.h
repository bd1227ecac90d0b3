// Runs a test against SQLite, a real Redis, and the store that other tests keep in memory.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "server/store/open.h"
#include "tests/support_server/match.h"
#include "tests/support_services/services.h"
#include "tests/support_store/memory_store.h"

namespace posewire::test {

// A store of one kind, with whatever it lives in.
class Backend {
 public:
  // "sqlite", "redis" or "memory".
  explicit Backend(const std::string& kind) {
    if (kind == "redis") redis_ = RedisProcess::Start({"--enable-debug-command", "local"});
    if (kind == "memory") store_ = std::make_unique<MemoryStore>();
    Open();
  }

  Store& store() { return *store_; }

  // Opens it anew, after killing any Redis.
  void Restart() {
    if (!memory()) store_.reset();
    if (redis_) redis_->Restart();
    Open();
  }

  void LoseEverything() {
    if (memory()) {
      memory()->Rewind({});
      return;
    }
    store_.reset();
    if (redis_) redis_->Command({"FLUSHALL"});
    std::filesystem::remove_all(scratch_.path() / "data");
    Open();
  }

  // These two are not for SQLite. The second goes back to the first, while the store stays open.
  void Save() {
    if (redis_) redis_->Command({"SAVE"});
    if (memory()) saved_ = memory()->Save();
  }
  void Rewind() {
    // So that it loses a write, whatever else has happened.
    Must(store_->Heartbeat("witness"));
    if (redis_) redis_->Command({"DEBUG", "RELOAD", "NOSAVE"});
    if (memory()) memory()->Rewind(saved_);
  }

 private:
  MemoryStore* memory() { return dynamic_cast<MemoryStore*>(store_.get()); }

  void Open() {
    if (memory()) return;
    store_ = Must(OpenStore({.location = redis_ ? redis_->url() : "sqlite",
                             .data_dir = scratch_.path() / "data",
                             .timeout = std::chrono::seconds(30)}));
  }

  MemoryStore::State saved_;
  ScratchDirectory scratch_;
  std::unique_ptr<RedisProcess> redis_;
  std::unique_ptr<Store> store_;
};

class EitherStore : public testing::TestWithParam<std::string> {
 protected:
  Store& store() { return backend_.store(); }
  Backend& backend() { return backend_; }

 private:
  Backend backend_{GetParam()};
};

#define POSEWIRE_TEST_EITHER_STORE(suite)                                               \
  INSTANTIATE_TEST_SUITE_P(Either, suite, testing::Values("sqlite", "redis", "memory"), \
                           [](const auto& kind) { return kind.param; })

// Its bytes are "bytes of ID", unless given.
inline Content Bytes(const std::string& id, const std::string& bytes = "") {
  return {id, [=] { return bytes.empty() ? "bytes of " + id : bytes; }};
}

inline SessionWrite Saving(const Lease& lease, const std::string& state,
                           const std::vector<Content>& needs = {}) {
  return {.lease = lease, .checkpoint = Checkpoint{state, "about " + state, needs}};
}

inline std::string WriteOne(Store& store, const SessionWrite& write) {
  const auto outcomes = store.WriteSessions({&write, 1});
  return outcomes.ok() ? Outcome(outcomes->at(0)) : Outcome(outcomes);
}

// Changes the library, whatever its revision.
inline absl::Status ChangeLatest(Store& store, LibraryChange change) {
  POSEWIRE_ASSIGN_OR_RETURN(const auto index, store.ReadLibrary(0));
  change.base_revision = index ? index->revision : 0;
  return store.ChangeLibrary(change).status();
}

}  // namespace posewire::test
