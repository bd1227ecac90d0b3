// Sessions that their clients have abandoned.
#include <thread>

#include "tests/server/recovery/cluster.h"

namespace posewire::test {
namespace {

using Expiry = Cluster;

TEST_F(Expiry, OfManySessionsAtOnceDoesNotHoldUpTheOthersLeases) {
  constexpr int kAbandoned = 12;
  options().lease = std::chrono::milliseconds(60);
  options().session_expiry = std::chrono::milliseconds(300);
  Replica& a = Start("a");
  UploadWalkerTo(a, "walker", "1");
  // Each deletion takes longer than the time between two renewals.
  std::string calls;
  a.BeforeStoreCalls([&](std::string_view method) {
    if (method == "Heartbeat") calls += "round ";
    if (method != "DeleteSession") return;
    calls += "delete ";
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  });
  // If this process is held up for long enough, the store lets them go first.
  EXPECT_TRUE(Eventually([&] {
    for (int i = 0; i < kAbandoned; ++i) Must(a->CreateSession(Yaml("{graph: walker}")));
    EXPECT_TRUE(Eventually([&] { return a->Measure().sessions == 0; }));
    return a.Count(OwnershipChange::kExpired) > 1;
  }));
  a.BeforeStoreCalls(nullptr);
  EXPECT_THAT(calls, testing::HasSubstr("delete round"));
  EXPECT_THAT(calls, testing::Not(testing::HasSubstr("delete delete")));
}

}  // namespace
}  // namespace posewire::test
