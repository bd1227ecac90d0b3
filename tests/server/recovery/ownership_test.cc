// The ownership state machine, and its timing on a clock that the test moves.
#include "server/recovery/ownership_state.h"
#include "tests/server/recovery/cluster.h"

namespace posewire::test {
namespace {

using std::chrono::minutes;

TEST(OwnershipStates, NoEventLeavesAFinalOne) {
  using enum OwnershipState;
  for (const OwnershipState state : {kReleased, kFenced, kDeleted, kAbandoned}) {
    for (int event = 0; event <= static_cast<int>(OwnershipEvent::kDeleted); ++event) {
      EXPECT_FALSE(NextState(state, static_cast<OwnershipEvent>(event)).has_value());
    }
  }
}

class ManualClock : public Cluster {
 protected:
  Replica& StartWithSession() {
    options().now = [now = now_] { return *now; };
    options().lease = minutes(600);
    Replica& replica = StartWithoutThreads("a");
    UploadWalkerTo(replica, "walker", "1");
    Must(replica->CreateSession(Yaml("{name: match, graph: walker}")));
    return replica;
  }

  void Advance(Replica& replica, minutes time) {
    *now_ += time;
    replica.maintenance().WriteDueCheckpoints();
    replica.maintenance().RenewAndExpire();
  }

 private:
  // Shared, since the replicas outlive this part of the fixture.
  std::shared_ptr<TimePoint> now_ = std::make_shared<TimePoint>();
};

TEST_F(ManualClock, AChangeWaitsForOneIntervalAndNoLonger) {
  Replica& a = StartWithSession();
  Must(a.Attach(2));
  Advance(a, minutes(0));
  Must(a.Step("epoch: 2"));
  Advance(a, minutes(59));
  EXPECT_EQ(a->Measure().checkpoint_age, minutes(59));
  Advance(a, minutes(1));
  EXPECT_EQ(a->Measure().checkpoint_age, minutes(0));
}

TEST_F(ManualClock, ASessionExpiresOnceItHasBeenIdleForTheWholeTime) {
  options().session_expiry = minutes(10);
  Replica& a = StartWithSession();
  Advance(a, minutes(0));
  Advance(a, minutes(9));
  Must(a.Info());
  Advance(a, minutes(0));
  Advance(a, minutes(9));
  EXPECT_EQ(a.Count(OwnershipChange::kExpired), 0);
  Advance(a, minutes(1));
  EXPECT_EQ(a.Count(OwnershipChange::kExpired), 1);
}

TEST_F(ManualClock, AnOwnerIsFencedAtItsFirstRenewalAfterAnothersClaim) {
  Replica& a = StartWithSession();
  Must(StartWithoutThreads("b").Attach(2, "force: true"));
  EXPECT_EQ(a->Measure().sessions, 1);
  Advance(a, minutes(0));
  EXPECT_EQ(a.Count(OwnershipChange::kFenced), 1);
  EXPECT_EQ(a->Measure().sessions, 0);
}

}  // namespace
}  // namespace posewire::test
