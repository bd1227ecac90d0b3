// Real servers behind HAProxy, with the configuration that ships.
#include <csignal>

#include "tests/support_server/match.h"
#include "tests/support_server/metrics.h"
#include "tests/support_server/server_process.h"
#include "tests/support_services/services.h"

namespace posewire::test {
namespace {

TEST(ShippedProxy, FollowsItsReplicasHealth) {
  const auto one = Must(ServerProcess::Start());
  const auto two = Must(ServerProcess::Start({"--drain-delay", "60"}));
  const auto proxy = ProxyProcess::Start({one->address(), two->address()});
  one->Signal(SIGSTOP);
  EXPECT_TRUE(Eventually([&] { return !proxy->IsUp(0) && proxy->IsUp(1); })) << proxy->Log();
  one->Signal(SIGCONT);
  two->Signal(SIGTERM);
  EXPECT_TRUE(Eventually([&] { return proxy->IsUp(0) && !proxy->IsUp(1); })) << proxy->Log();
  EXPECT_EQ(Outcome(NewRemoteClient(proxy->address())->GetServerInfo()), "OK");
  EXPECT_EQ(Outcome(NewRemoteClient(two->address())->GetServerInfo()), "OK")
      << "it is unready, not gone";
}

TEST(ShippedProxy, TurnsAFloodOfCallsAwayAndLetsStreamedStepsThrough) {
  const auto server = Must(ServerProcess::Start());
  const auto proxy =
      ProxyProcess::Start({server->address(), server->address()}, {"POSEWIRE_PROXY_CALLS=10"});
  const auto player = NewRemoteClient(proxy->address());
  UploadWalker(*player);
  Match match = Match::Create(*player, "match");
  match.Step(Walkers(1, 1));

  const auto flooder = NewRemoteClient(proxy->address(), {.recovery_timeout = {}});
  int answered = 0;
  ASSERT_TRUE(Eventually([&] {
    const absl::Status status = flooder->GetServerInfo().status();
    answered += status.ok() ? 1 : 0;
    return absl::IsUnavailable(status);
  }));
  EXPECT_EQ(
      Sample(Scrape(*server), R"(posewire_rpc_duration_seconds_count{method="GetServerInfo"})"),
      answered);
  match.Steps(50);
  EXPECT_EQ(match.Step().sequence(), 52);
}

}  // namespace
}  // namespace posewire::test
