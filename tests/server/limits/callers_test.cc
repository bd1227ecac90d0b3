// The limits on each caller's rates, on a clock that the test moves.
#include "server/limits/callers.h"

#include "gmock/gmock.h"
#include "server/transport/socket.h"
#include "tests/support_engine/requests.h"

namespace posewire::test {
namespace {

class CallersTest : public testing::Test {
 protected:
  using Connection = std::shared_ptr<Callers::Connection>;

  Connection Connect(const std::string& host = "10.0.0.1") { return callers.Connect(host, now); }

  // How many of up to 100,000 calls, one after another and all at this instant, end like that
  // before the connection is to be ended.
  int CountUntilEnded(const Connection& connection, Unanswered how = Unanswered::kWasted) {
    int calls = 0;
    for (; calls < 100'000; ++calls) {
      connection->BeginCall(now).IgnoreError();
      if (!connection->NoteUnanswered(how, now).ok()) break;
    }
    return calls;
  }

  Callers callers{Limits()};
  Callers::Clock::time_point now{std::chrono::hours(1)};
};

TEST_F(CallersTest, AHostOfAHundredMatchesIsNeverHinderedEvenIfEveryCallTimesOut) {
  const Connection host = Connect();
  // A step and a query for each match at each tick, as calls of their own.
  for (int tick = 0; tick < 10 * 128; ++tick) {
    now += std::chrono::nanoseconds(1'000'000'000 / 128);
    for (int call = 0; call < 200; ++call) ASSERT_TRUE(host->BeginCall(now).ok());
    for (int call = 0; call < 200; ++call) {
      ASSERT_TRUE(host->NoteUnanswered(Unanswered::kOverloaded, now).ok());
    }
  }
}

TEST_F(CallersTest, CallsPastTheRateAreRefusedUntilTimePasses) {
  const Connection first = Connect();
  EXPECT_EQ(CountUntilEnded(first, Unanswered::kFailed), 100'000);
  EXPECT_EQ(ToError(Connect()->BeginCall(now)).limit(), "max-call-rate");
  EXPECT_EQ(Outcome(Connect("10.0.0.2")->BeginCall(now)), "OK");
  now += std::chrono::milliseconds(1);
  EXPECT_EQ(Outcome(first->BeginCall(now)), "OK");
}

TEST_F(CallersTest, WasteEndsItsConnectionAndAnotherDoesNotStartAfresh) {
  const Connection older = Connect();
  EXPECT_EQ(CountUntilEnded(Connect()), 1000);
  EXPECT_EQ(Connect("10.0.0.2")->served_from(), now);
  const Connection next = Connect();
  // One that was there before may still cancel a few, and have any number open.
  for (int call = 0; call < 1000; ++call) ASSERT_EQ(Outcome(older->BeginCall(now)), "OK");
  for (int call = 0; call < 31; ++call) {
    ASSERT_EQ(Outcome(older->NoteUnanswered(Unanswered::kWasted, now)), "OK");
  }

  now += Callers::kPause;
  callers.Sweep(now);
  EXPECT_EQ(CountUntilEnded(next), 31);
  now += Callers::kProbation;
  EXPECT_EQ(CountUntilEnded(Connect()), 1000);
}

TEST_F(CallersTest, WhoeverConnectsAgainAtOnceWaitsEverLongerAndOthersDoNot) {
  Connection flood = Connect();
  for (const int seconds : {2, 4, 8, 8}) {
    CountUntilEnded(flood);
    flood = Connect();
    EXPECT_EQ(flood->served_from(), now + std::chrono::seconds(seconds));
    EXPECT_EQ(Connect()->served_from(), now + Callers::kPause);
    now = flood->served_from();
    EXPECT_EQ(Connect()->served_from(), now);
  }
}

TEST_F(CallersTest, ProbationBoundsTheUnansweredCallsOfAllNewConnectionsTogether) {
  CountUntilEnded(Connect());
  const Connection first = Connect();
  const Connection second = Connect();
  for (uint64_t call = 0; call < Callers::kManyUnanswered; ++call) Must(first->BeginCall(now));
  first->NoteAnswered();
  EXPECT_EQ(Outcome(second->BeginCall(now)), "OK");
  EXPECT_EQ(ToError(second->BeginCall(now)).limit(), "max-wasted-call-rate");
  now += Callers::kProbation;
  EXPECT_EQ(Outcome(second->BeginCall(now)), "OK");
}

TEST_F(CallersTest, TimeoutsAreWasteOnlyAmongManyUnansweredCalls) {
  const Connection connection = Connect();
  for (uint64_t call = 0; call < Callers::kManyUnanswered; ++call) Must(connection->BeginCall(now));
  EXPECT_EQ(CountUntilEnded(connection, Unanswered::kOverloaded), 1000);
}

TEST(Peers, EveryFormOfGrpcsNamesGivesTheSocketsOwnAddress) {
  EXPECT_EQ(ParsePeer("ipv4:127.0.0.1:4000"), (Peer{"127.0.0.1", "4000"}));
  EXPECT_EQ(ParsePeer("ipv6:%5B::1%5D:4000"), (Peer{"::1", "4000"}));
  EXPECT_EQ(ParsePeer("ipv6:[::ffff:127.0.0.1]:4000"), (Peer{"127.0.0.1", "4000"}));
  EXPECT_EQ(ParsePeer("ipv6:%5Bfe80::1%25eth0%5D:4000"), (Peer{"fe80::1", "4000"}));
}

}  // namespace
}  // namespace posewire::test
