// Runs a test against SQLite and against a real Redis.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "server/store/open.h"
#include "tests/support_server/match.h"
#include "tests/support_services/services.h"

namespace posewire::test {

// A store of one kind, with whatever it lives in.
class Backend {
 public:
  // "sqlite" or "redis".
  explicit Backend(const std::string& kind) {
    if (kind == "redis") redis_ = RedisProcess::Start();
    Open();
  }

  Store& store() { return *store_; }

  // Opens it anew, after killing any Redis.
  void Restart() {
    store_.reset();
    if (redis_) redis_->Restart();
    Open();
  }

  void LoseEverything() {
    store_.reset();
    if (redis_) redis_->Command({"FLUSHALL"});
    std::filesystem::remove_all(scratch_.path() / "data");
    Open();
  }

 private:
  void Open() {
    store_ = Must(OpenStore({.location = redis_ ? redis_->url() : "sqlite",
                             .data_dir = scratch_.path() / "data",
                             .timeout = std::chrono::seconds(30)}));
  }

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

#define POSEWIRE_TEST_EITHER_STORE(suite)                                     \
  INSTANTIATE_TEST_SUITE_P(Either, suite, testing::Values("sqlite", "redis"), \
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
