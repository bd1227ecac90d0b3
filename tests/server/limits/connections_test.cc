// A real server with more connections than it has room for, or with one that floods it.
#include <netinet/in.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <deque>
#include <regex>

#include "server/transport/socket.h"
#include "tests/server/limits/limited_server.h"
#include "tests/support_guard/raw_call.h"

namespace posewire::test {
namespace {

// Connections to a test's server that never say anything.
std::vector<Descriptor> ConnectIdly(const std::string& address, int count) {
  sockaddr_in place{};
  place.sin_family = AF_INET;
  place.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  place.sin_port = htons(std::stoi(address.substr(address.rfind(':') + 1)));
  std::vector<Descriptor> sockets;
  for (int i = 0; i < count; ++i) {
    sockets.emplace_back(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    EXPECT_EQ(connect(sockets.back().number(), reinterpret_cast<sockaddr*>(&place), sizeof(place)),
              0);
  }
  return sockets;
}

class ConnectionsTest : public testing::Test {
 protected:
  explicit ConnectionsTest(uint64_t most = 1000)
      : server("max-connections", most, {"--health-listen", "127.0.0.1:0"}) {
    UploadWalker(server.client());
    Match::Create(server.client(), "match").Step(Walkers(1, 2));
    const std::string log = server.process().Log();
    std::smatch found;
    std::regex_search(log, found, std::regex(R"re("health_address":"([^"]+)")re"));
    health_address = found[1];
  }

  const std::string& address() const { return server.process().address(); }
  bool Healthy() const { return NewRemoteClient(health_address)->CheckHealth().ok(); }
  bool TakesANewClient() const { return NewRemoteClient(address())->GetServerInfo().ok(); }

  void LimitDescriptors(rlim_t most) const {
    rlimit limit{};
    ASSERT_EQ(prlimit(server.process().pid(), RLIMIT_NOFILE, nullptr, &limit), 0);
    limit.rlim_cur = most;
    ASSERT_EQ(prlimit(server.process().pid(), RLIMIT_NOFILE, &limit, nullptr), 0);
  }

  LimitedServer server;
  std::string health_address;
};

TEST_F(ConnectionsTest, IdleOnesGiveWayAndLeaveDescriptorsForEverythingElse) {
  LimitDescriptors(160);
  const std::vector<Descriptor> idle = ConnectIdly(address(), 200);
  const std::vector<Descriptor> idle_probes = ConnectIdly(health_address, 100);
  ASSERT_TRUE(Eventually([&] { return server.Refusals() > 0; }));

  // The match's own connection has a stream open, and stays. A recording opens a file.
  Match match(server.client(), "match");
  Must(server.client().StartRecording(match.With()));
  EXPECT_EQ(match.Step().tick(), 2);
  EXPECT_EQ(Outcome(server.client().CheckpointSession(match.With())), "OK");
  EXPECT_TRUE(Eventually([&] { return TakesANewClient() && Healthy(); }));
}

TEST_F(ConnectionsTest, ItAcceptsAgainAfterHavingNoDescriptorAtAll) {
  LimitDescriptors(3);
  const std::vector<Descriptor> waiting = ConnectIdly(address(), 5);
  EXPECT_TRUE(Eventually(
      [&] { return server.process().Log().find("no room for connections") != std::string::npos; }));
  LimitDescriptors(1024);
  EXPECT_TRUE(Eventually([&] { return TakesANewClient() && Healthy(); }));
}

class FewConnectionsTest : public ConnectionsTest {
 protected:
  FewConnectionsTest() : ConnectionsTest(4) {}
};

TEST_F(FewConnectionsTest, HealthFailsWhileEveryConnectionIsInUse) {
  RawCall health(OpenRawChannel(health_address), "/grpc.health.v1.Health/Watch");
  health.Write("");
  const auto next_state = [&] {
    std::string reply;
    return health.Read(&reply) ? reply : "ended";
  };
  const std::string serving = "\x08\x01";
  const std::string not_serving = "\x08\x02";
  ASSERT_EQ(next_state(), serving);

  std::deque<RawCall> watches;
  for (int i = 0; i < 3; ++i) {
    RawCall& watch = watches.emplace_back(OpenRawChannel(address()), "Watch");
    watch.Write(BytesOf(v1::WatchRequest(Yaml("{session: match}"))));
    ASSERT_TRUE(watch.Read());
  }
  EXPECT_EQ(next_state(), not_serving);
  EXPECT_FALSE(Healthy());
  EXPECT_EQ(Match(server.client(), "match").Step().tick(), 2);

  watches.clear();
  EXPECT_EQ(next_state(), serving);
  EXPECT_TRUE(Eventually([&] { return TakesANewClient(); }));
}

void ExpectFloodToLoseItsConnectionAndNoOther(const std::string& method) {
  SCOPED_TRACE(method);
  const LimitedServer server("max-wasted-call-rate", 1);
  int breaks = 0;
  const auto client = NewRemoteClient(server.process().address(),
                                      {.on_recovery = [&](const Recovery&) { ++breaks; }});
  UploadWalker(*client);
  Match match = Match::Create(*client, "match");
  match.Step(Walkers(1, 2));

  const RawChannel channel = OpenRawChannel(server.process().address());
  RawCall on_the_same_connection(channel, "Watch");
  on_the_same_connection.Write(BytesOf(v1::WatchRequest(Yaml("{session: match}"))));
  ASSERT_TRUE(on_the_same_connection.Read());
  ASSERT_TRUE(Eventually([&] {
    RawCall(channel, method).Cancel();
    return server.Refusals() > 0;
  }));
  EXPECT_TRUE(absl::IsUnavailable(on_the_same_connection.Finish()));
  match.Step();
  EXPECT_EQ(breaks, 0);
  EXPECT_TRUE(Eventually([&] {
    return server.process().Log().find("max-wasted-call-rate is 1") != std::string::npos;
  }));
}

TEST(CallRates, AFloodOfCancelledCallsLosesItsConnectionAndNoOther) {
  for (const char* method : {"Step", "StepStream", "/grpc.health.v1.Health/Check"}) {
    ExpectFloodToLoseItsConnectionAndNoOther(method);
  }
}

TEST(CallRates, CallsPastTheRateAreRefused) {
  const LimitedServer server("max-call-rate", 2);
  const RawChannel channel = OpenRawChannel(server.process().address());
  absl::Status status;
  for (int call = 0; call < 500 && status.ok(); ++call)
    status = CallOnce(channel, "GetServerInfo", "");
  server.ExpectRefusal(status);
}

}  // namespace
}  // namespace posewire::test
