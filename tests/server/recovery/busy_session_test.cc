// A session that is busy with one call for as long as the test likes.
#include <future>
#include <thread>

#include "server/recovery/checkpoints.h"
#include "tests/server/recovery/cluster.h"

namespace posewire::test {
namespace {

class Unobserved final : public RecoveryObserver {
  void OnCheckpoint(size_t /*bytes*/, std::chrono::nanoseconds /*duration*/) override {}
  void OnCheckpointFailure(const std::string& /*session*/, const absl::Status& /*why*/) override {}
  void OnOwnershipChange(const std::string& /*session*/, OwnershipChange /*change*/) override {}
  void OnRecoveryFailure(const std::string& /*session*/, const absl::Status& /*why*/) override {}
};

class BusySession : public testing::Test {
 protected:
  // "busy" sorts before "other", so it is met first.
  BusySession() {
    const RigHandle rig = Must(library_.ShareRig(WalkerRig().SerializeAsString()));
    graph_ = Must(library_.ShareGraph(WalkerGraph().SerializeAsString(), rig));
    for (const std::string name : {"busy", "other"}) {
      Must(engine.CreateSession(Yaml("{name: " + name + ", graph: '" + graph_->id() + "'}")));
    }
    std::promise<void> holding;
    holder_ = std::jthread([&] {
      Must(Must(sessions.Find("busy"))->Copy([&](SessionCopy& /*copy*/) {
        holding.set_value();
        freed_.get_future().wait();
      }));
    });
    holding.get_future().wait();
    SessionLease::Of(Must(sessions.Find("busy"))).OnUrgentChange();
  }

  void Free() { freed_.set_value(); }

  MemoryStore store;

 private:
  Library library_;
  GraphHandle graph_;
  Host host_{{}, library_};
  Unobserved observer_;

 protected:
  SessionOwnership sessions{host_, store, {.lease = std::chrono::hours(1)}, observer_};
  Engine engine{host_, sessions};

 private:
  std::promise<void> freed_;
  std::jthread holder_;
};

TEST_F(BusySession, HoldsUpNoOtherCheckpoint) {
  v1::StepResponse reply;
  Must(engine.Step(Yaml("{session: other, dt: 0.1}"), &reply));
  sessions.maintenance().WriteDueCheckpoints();
  EXPECT_EQ(Must(DecodeSummary(Must(store.FindSession("other")))).info().sequence(), 1);
  Free();
  EXPECT_TRUE(Eventually([&] { return engine.Measure().checkpoint_age.count() == 0; }));
}

TEST_F(BusySession, HoldsUpNoHeartbeatWhenItIsFenced) {
  Must(store.ClaimSession({.session = "busy", .owner = "another"}));
  sessions.maintenance().RenewAndExpire();
  Free();
  EXPECT_TRUE(Eventually([&] { return engine.Measure().sessions == 1; }));
}

TEST_F(BusySession, HoldsUpNoOtherHandover) {
  auto failures = std::async(std::launch::async, [&] { return engine.Drain(); });
  EXPECT_TRUE(Eventually([&] { return Must(store.FindSession("other")).lease.owner.empty(); }));
  EXPECT_NE(Must(store.FindSession("busy")).lease.owner, "");
  Free();
  EXPECT_EQ(failures.get(), 0);
  EXPECT_EQ(Must(store.FindSession("busy")).lease.owner, "");
}

}  // namespace
}  // namespace posewire::test
