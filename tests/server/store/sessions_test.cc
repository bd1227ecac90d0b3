// Claims, fencing, lists and expiry.
#include <atomic>
#include <thread>

#include "tests/server/store/either_store.h"

namespace posewire::test {
namespace {

using std::chrono::milliseconds;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::StartsWith;

constexpr char kStale[] = "ABORTED STALE_EPOCH";
constexpr char kGone[] = "NOT_FOUND SESSION_NOT_FOUND";

class StoredSessions : public EitherStore {
 protected:
  Lease Create(const std::string& name = "match", uint64_t incarnation = 7) {
    return Must(store().CreateSession(Saving({name, incarnation, 1, "A"}, "first")));
  }
  std::string Write(const SessionWrite& write) { return WriteOne(store(), write); }
  StoredSession Claim(uint64_t epoch = 0) {
    return Must(store().ClaimSession({"match", "B", epoch}));
  }
  std::vector<std::string> Names(const std::string& after, size_t limit) {
    std::vector<std::string> names;
    for (const StoredSession& session : Must(store().ListSessions(after, limit))) {
      names.push_back(session.lease.session);
    }
    return names;
  }
};
POSEWIRE_TEST_EITHER_STORE(StoredSessions);

TEST_P(StoredSessions, AClaimRecordsTheOwnerAndReturnsTheLastCheckpoint) {
  const std::string state("se\0ond\xff", 7);
  EXPECT_EQ(Write(Saving(Create(), state)), "OK");
  backend().Restart();
  const StoredSession claimed = Claim(5);
  EXPECT_EQ(claimed.state, state);
  for (const StoredSession& session : {claimed, Must(store().FindSession("match"))}) {
    EXPECT_EQ(session.summary, "about " + state);
    EXPECT_EQ(session.lease.owner, "B");
    EXPECT_EQ(session.lease.epoch, 5);
    EXPECT_EQ(session.lease.incarnation, 7);
  }
}

TEST_P(StoredSessions, CreatingIsSafeToRepeatButANameHasOneSession) {
  Create();
  Create();
  EXPECT_THAT(Outcome(store().CreateSession(Saving({"match", 8, 9, "B"}, "other"))),
              StartsWith("ALREADY_EXISTS SESSION_EXISTS"));
  EXPECT_EQ(Claim().state, "first");
}

TEST_P(StoredSessions, OnlyAHigherEpochClaims) {
  Create();
  // Doubles could not tell these apart.
  const uint64_t large = (uint64_t{1} << 63) + 9'999'999'999 - 6'854'775'808;
  EXPECT_EQ(Claim(large).lease.epoch, large);
  for (const uint64_t epoch : {uint64_t{2}, large - 1, large}) {
    EXPECT_THAT(Outcome(store().ClaimSession({"match", "C", epoch})), StartsWith(kStale));
  }
  EXPECT_EQ(Claim().lease.epoch, large + 1);
  Claim(UINT64_MAX);
  EXPECT_THAT(Outcome(store().ClaimSession({"match", "C"})), StartsWith(kStale));
}

TEST_P(StoredSessions, AClaimCanBeConditional) {
  Create();
  const auto claim = [&](uint64_t incarnation, uint64_t epoch) {
    return Outcome(store().ClaimSession({"match", "B", 0, incarnation, epoch}));
  };
  EXPECT_THAT(claim(8, 1), StartsWith(kGone));
  EXPECT_THAT(claim(7, 2), StartsWith(kStale));
  EXPECT_EQ(claim(7, 1), "OK");
  EXPECT_THAT(Outcome(store().ClaimSession({"other", "B"})), StartsWith(kGone));
}

TEST_P(StoredSessions, OfRacingClaimsOneWins) {
  Create();
  for (uint64_t epoch = 2; epoch < 6; ++epoch) {
    std::atomic<int> winners = 0;
    {
      std::vector<std::jthread> rivals(6);
      for (std::jthread& rival : rivals) {
        rival = std::jthread([&] { winners += store().ClaimSession({"match", "B", epoch}).ok(); });
      }
    }
    EXPECT_EQ(winners, 1);
  }
}

TEST_P(StoredSessions, AnOldOwnerCannotWriteAndSpoilsNoOtherWrite) {
  const Lease old = Create();
  const Lease other = Create("other");
  EXPECT_EQ(Write(Saving(Claim().lease, "new")), "OK");
  const std::vector<SessionWrite> writes = {Saving(old, "old", {Bytes("x")}), Saving(other, "on")};
  const std::vector<absl::Status> outcomes = Must(store().WriteSessions(writes));
  EXPECT_THAT(Outcome(outcomes.at(0)), StartsWith(kStale));
  EXPECT_EQ(Outcome(outcomes.at(1)), "OK");
  EXPECT_THAT(Write({.lease = old}), StartsWith(kStale));
  EXPECT_THAT(Write({.lease = old, .release = true}), StartsWith(kStale));

  EXPECT_EQ(Claim().state, "new");
  EXPECT_EQ(Must(store().FindSession("other")).summary, "about on");
  EXPECT_FALSE(store().ReadContent("x").ok());
}

TEST_P(StoredSessions, AReleaseEndsTheLease) {
  SessionWrite last = Saving(Create(), "last");
  last.release = true;
  EXPECT_EQ(Write(last), "OK");
  EXPECT_EQ(Must(store().FindSession("match")).lease.owner, "");
  EXPECT_THAT(Write(Saving(last.lease, "late")), StartsWith(kStale));
  EXPECT_EQ(Claim().state, "last");
}

TEST_P(StoredSessions, ADeletedSessionStaysDeletedAndItsNameIsFree) {
  const Lease old = Create();
  EXPECT_THAT(Outcome(store().DeleteSession("match", 8)), StartsWith(kGone));
  Must(store().DeleteSession("match", 7));
  EXPECT_THAT(Outcome(store().DeleteSession("match", 0)), StartsWith(kGone));
  EXPECT_THAT(Write(Saving(old, "late")), StartsWith(kGone));
  Create("match", 8);
  EXPECT_THAT(Write(Saving(old, "late")), StartsWith(kGone));
  EXPECT_EQ(Claim().state, "first");
}

TEST_P(StoredSessions, AJournalLastsUntilACheckpointIncludesIt) {
  const Lease lease = Create();
  EXPECT_EQ(Write({.lease = lease, .journal = {{1, "a"}, {2, "b"}}}), "OK");
  EXPECT_EQ(Write({.lease = lease, .journal = {{2, "b"}, {10, "c"}}}), "OK");
  SessionWrite checkpoint = Saving(lease, "second");
  checkpoint.checkpoint->journal_serial = 1;
  EXPECT_EQ(Write(checkpoint), "OK");
  backend().Restart();
  EXPECT_EQ(Claim().journal, (Journal{{2, "b"}, {10, "c"}}));
  EXPECT_THAT(Write({.lease = lease, .journal = {{11, "late"}}}), StartsWith(kStale));
  Must(store().DeleteSession("match", 0));
  Create("match", 8);
  EXPECT_THAT(Claim().journal, IsEmpty());
}

TEST_P(StoredSessions, AnOwnerPutsBackWhatAnEmptiedStoreLostButNotWhatIsThenDeleted) {
  const Lease lease = Create();
  backend().LoseEverything();
  EXPECT_THAT(Write({.lease = lease}), StartsWith("FAILED_PRECONDITION CHECKPOINT_NEEDED"));
  EXPECT_EQ(Write(Saving(lease, "again", {Bytes("x")})), "OK");
  EXPECT_EQ(Write({.lease = lease}), "OK");
  EXPECT_EQ(Must(store().ReadContent("x")), "bytes of x");
  Must(store().DeleteSession("match", 0));
  EXPECT_THAT(Write(Saving(lease, "late")), StartsWith(kGone));
}

class SharedSessions : public StoredSessions {};
INSTANTIATE_TEST_SUITE_P(Either, SharedSessions, testing::Values("redis", "memory"),
                         [](const auto& kind) { return kind.param; });

TEST_P(SharedSessions, AnOwnerWhoseClaimWasForgottenCanWrite) {
  const Lease old = Create();
  backend().Save();
  Lease later = Claim(4).lease;
  backend().Rewind();
  EXPECT_TRUE(Must(store().FindSession("match")).since_rewind.has_value());
  EXPECT_THAT(Write({.lease = later}), StartsWith("FAILED_PRECONDITION CHECKPOINT_NEEDED"));
  EXPECT_EQ(Write(Saving(later, "later")), "OK");
  EXPECT_FALSE(Must(store().FindSession("match")).since_rewind.has_value());
  EXPECT_THAT(Write(Saving(old, "old")), StartsWith(kStale));
  later.owner = "C";
  EXPECT_THAT(Write(Saving(later, "twin")), StartsWith(kStale));
}

TEST_P(SharedSessions, AClaimSinceARewindFencesEvenAHigherEpoch) {
  Create();
  backend().Save();
  const Lease forgotten = Claim(9).lease;
  backend().Rewind();
  EXPECT_TRUE(Must(store().ClaimSession({"match", "C"})).since_rewind.has_value());
  EXPECT_THAT(Write(Saving(forgotten, "late")), StartsWith(kStale));
}

TEST_P(SharedSessions, ALiveSessionReplacesADeletedOneOfItsNameThatARewindBroughtBack) {
  const Lease deleted = Create();
  EXPECT_EQ(Write({.lease = deleted, .lifetime = milliseconds(1)}), "OK");
  backend().Save();
  Must(store().DeleteSession("match", 0));
  const Lease live = Create("match", 8);
  backend().Rewind();
  EXPECT_THAT(Must(store().ExpireSessions(10)), IsEmpty());
  EXPECT_EQ(Write(Saving(live, "live")), "OK");
  EXPECT_EQ(Claim().lease.incarnation, 8);
}

TEST_P(SharedSessions, AHeartbeatsAnswerChangesOnlyWhenALeaseMayBeLost) {
  const Lease lease = Create();
  const LeaseChanges quiet = Must(store().Heartbeat("A"));
  EXPECT_EQ(Write(Saving(lease, "second")), "OK");
  Must(store().ClaimSession({"match", "A"}));
  EXPECT_EQ(Must(store().Heartbeat("A")), quiet);
  backend().Save();
  Claim();
  EXPECT_NE(Must(store().Heartbeat("A")), quiet);
  backend().Rewind();
  EXPECT_NE(Must(store().Heartbeat("A")), quiet);
}

TEST_P(StoredSessions, ListsGoByBytesInPages) {
  for (const char* name : {"b", "é", "B", "a b", "(a", "+", "10", "9"}) Create(name);
  EXPECT_THAT(Names("", 3), ElementsAre("(a", "+", "10"));
  EXPECT_THAT(Names("10", 3), ElementsAre("9", "B", "a b"));
  EXPECT_THAT(Names("a c", SIZE_MAX), ElementsAre("b", "é"));
  EXPECT_THAT(Names("é", 3), IsEmpty());
}

TEST_P(StoredSessions, OnlySessionsPastTheirLifetimeExpire) {
  const auto live_for = [&](const Lease& lease, milliseconds lifetime) {
    EXPECT_EQ(Write({.lease = lease, .lifetime = lifetime}), "OK");
  };
  for (const char* name : {"renewed", "lasting", "match"}) live_for(Create(name), milliseconds(1));
  live_for(Create("renewed"), std::chrono::hours(1));
  live_for(Create("lasting"), {});
  Claim();
  live_for(Create("brief 1"), milliseconds(1));
  const Lease brief = Create("brief 2");
  EXPECT_EQ(Write(Saving(brief, "", {Bytes("x")})), "OK");
  live_for(brief, milliseconds(1));
  ASSERT_TRUE(Eventually([&] { return Must(store().FindSession("brief 2")).silence.count() > 2; }));

  EXPECT_THAT(Must(store().ExpireSessions(1)), ElementsAre("brief 1"));
  EXPECT_THAT(Must(store().ExpireSessions(10)), ElementsAre("brief 2"));
  EXPECT_THAT(Names("", 10), ElementsAre("lasting", "match", "renewed"));
  EXPECT_THAT(Write(Saving(brief, "late")), StartsWith(kGone));
  EXPECT_FALSE(store().ReadContent("x").ok());
}

}  // namespace
}  // namespace posewire::test
