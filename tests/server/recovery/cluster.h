// Engines that share one store, each over a line that a test can cut.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "gmock/gmock.h"
#include "server/recovery/server_engine.h"
#include "tests/support_engine/requests.h"
#include "tests/support_engine/scratch.h"
#include "tests/support_engine/walker.h"
#include "tests/support_store/memory_store.h"

namespace posewire::test {

class StoreLine;

class Replica final : private RecoveryObserver {
 public:
  // It has no background threads until StartMaintenance().
  Replica(Store& store, const std::string& address, const std::filesystem::path& data_dir,
          const RecoveryOptions& options, const Limits& limits);
  ~Replica() override;

  Engine* operator->() { return &engine_->engine(); }
  SessionMaintenance& maintenance() { return engine_->maintenance(); }

  void StartMaintenance() { Must(engine_->StartMaintenance()); }

  // While it is not OK, every call to the store fails with it.
  void FailStore(const absl::Status& failure);
  void CutOff();
  // Calls to this method of the store then take effect, but fail. Empty for none.
  void LoseRepliesTo(const std::string& method);
  // Is told the name of each method of the store that is about to be called, one at a time.
  void BeforeStoreCalls(std::function<void(std::string_view)> hook);
  // It ends without a word to the store.
  void Crash();

  // `fields` are those of a StepRequest for the session `match`. A step lasts 0.1 s.
  absl::StatusOr<v1::StepResponse> Step(const std::string& fields = "");
  absl::StatusOr<v1::StepResponse> Attach(uint64_t epoch, const std::string& fields = "");
  absl::StatusOr<v1::SessionInfo> Info();
  v1::CheckpointSessionResponse Checkpoint();

  int Count(OwnershipChange change) const { return changes_[static_cast<size_t>(change)]; }
  int failed_checkpoints() const { return failed_checkpoints_; }

 private:
  void OnCheckpoint(size_t /*bytes*/, std::chrono::nanoseconds /*duration*/) override {}
  void OnCheckpointFailure(const std::string& /*session*/, const absl::Status& /*cause*/) override {
    ++failed_checkpoints_;
  }
  void OnOwnershipChange(const std::string& /*session*/, OwnershipChange change) override {
    ++changes_[static_cast<size_t>(change)];
  }
  void OnRecoveryFailure(const std::string& /*session*/, const absl::Status& /*cause*/) override {}

  std::array<std::atomic<int>, 8> changes_{};
  std::atomic<int> failed_checkpoints_ = 0;
  std::unique_ptr<StoreLine> line_;
  std::unique_ptr<StoredEngine> engine_;
};

class Cluster : public testing::Test {
 protected:
  // A replica at an address that has been used takes its former holder for dead. `disk` names its
  // data directory.
  Replica& Start(const std::string& address, const std::string& disk = "disk");
  // The same without background threads: the test runs each round of its maintenance.
  Replica& StartWithoutThreads(const std::string& address, const std::string& disk = "disk");

  // Starts the replica "a", with the graph `walker` and the session `match` of two walkers at
  // step 1.
  Replica& StartMatch(const std::string& more = "");
  static void UploadWalkerTo(Replica& replica, const std::string& name, const std::string& rate);

  // For replicas that are yet to start. Unless a test says so, no lease lapses and only changes
  // that are urgent get a checkpoint.
  RecoveryOptions& options() { return options_; }
  Limits& limits() { return limits_; }
  MemoryStore& store() { return store_; }
  std::filesystem::path RecordingOn(const std::string& disk) const;

  // Waits for the checkpoints that are urgent, so that later steps are in none.
  static void Settle(Replica& replica);

 private:
  ScratchDirectory scratch_;
  RecoveryOptions options_ = {.checkpoint_interval = std::chrono::hours(1),
                              .lease = std::chrono::hours(1)};
  Limits limits_;
  MemoryStore store_{[this] { return options_.now(); }};
  std::vector<std::unique_ptr<Replica>> replicas_;
};

}  // namespace posewire::test
