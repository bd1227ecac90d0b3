// What sessions come back with, for clients that know nothing of epochs.

#include "engine/archive/replay.h"
#include "tests/server/recovery/cluster.h"

namespace posewire::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

using Checkpoints = Cluster;

TEST_F(Checkpoints, AreWrittenWithoutBeingAskedFor) {
  options().checkpoint_interval = std::chrono::milliseconds(10);
  Replica& a = StartMatch();
  Must(a.Step());
  const std::string hash = Must(a.Step()).hash();
  Settle(a);
  a.Crash();
  EXPECT_EQ(Must(Start("a").Info()).hash(), hash);
}

TEST_F(Checkpoints, AfterADrainAPlainClientGoesOnAsIfNothingHadHappened) {
  Replica& a = StartMatch();
  Must(a.Step());
  a->Drain();
  EXPECT_THAT(Outcome(a.Step()), StartsWith("UNAVAILABLE SHUTTING_DOWN"));
  EXPECT_THAT(Outcome(a->CreateSession(Yaml("{graph: walker}"))), HasSubstr("SHUTTING_DOWN"));
  Replica& b = Start("b");
  EXPECT_EQ(Must(b.Step()).sequence(), 3);
  EXPECT_EQ(Must(b.Info()).setbacks(), 0);
}

TEST_F(Checkpoints, AfterACrashAPlainClientMustAcceptTheLoss) {
  Replica& a = StartMatch();
  const std::string second = Must(a.Step()).hash();
  Must(a.Step());
  a.Crash();

  // The doubt outlasts a handover too.
  Replica& again = Start("a");
  EXPECT_TRUE(Must(again.Info()).steps_in_doubt());
  again->Drain();
  Replica& b = Start("b");
  EXPECT_THAT(Outcome(b.Step()), AllOf(StartsWith("DATA_LOSS STEPS_LOST"), HasSubstr("number 2")));
  EXPECT_THAT(Outcome(b.Step("sequence: 4")), StartsWith("DATA_LOSS STEPS_LOST"));
  EXPECT_THAT(Outcome(b->Query(Yaml("{session: match, min_sequence: 3}"))),
              StartsWith("FAILED_PRECONDITION SESSION_BEHIND"));
  EXPECT_EQ(Must(b.Step("sequence: 2")).hash(), second);
  EXPECT_EQ(Must(b.Step()).sequence(), 3);
  EXPECT_EQ(Must(b.Info()).setbacks(), 1);
}

TEST_F(Checkpoints, ASessionAtRestIsInNoDoubtUntilItIsSteppedAgain) {
  Replica& a = StartMatch();
  Must(a.Attach(2));
  Must(a.Step("epoch: 2"));
  EXPECT_THAT(Outcome(a->CheckpointSession(Yaml("{session: match, detach_epoch: 1}"))),
              StartsWith("ABORTED"));
  Must(a->CheckpointSession(Yaml("{session: match, detach_epoch: 2}")));
  a.Crash();

  Replica& second = Start("a");
  EXPECT_FALSE(Must(second.Info()).steps_in_doubt());
  Settle(second);
  second.Crash();

  Replica& third = Start("a");
  EXPECT_FALSE(Must(third.Info()).steps_in_doubt());
  Settle(third);
  EXPECT_EQ(Must(third.Step()).sequence(), 3);
  third.Crash();
  EXPECT_TRUE(Must(Start("a").Info()).steps_in_doubt());
}

TEST_F(Checkpoints, AReaderTakesASessionOnlyOnceItsOwnerIsSilent) {
  Replica& a = StartMatch();
  EXPECT_EQ(Start("b")->OwnerOf("match"), "a");
  a.Crash();
  options().lease = std::chrono::milliseconds(30);
  Replica& c = Start("c");
  EXPECT_TRUE(Eventually([&] { return c.Info().ok(); }));
  EXPECT_EQ(c.Count(OwnershipChange::kRecovered), 1);
}

TEST_F(Checkpoints, NameGraphsByIdAndOutliveTheirDeletion) {
  Replica& a = StartMatch();
  UploadWalkerTo(a, "runner", "2");
  const std::string hash = Must(a.Step("commands: {character: 3, spawn: {graph: runner}}")).hash();
  Settle(a);
  for (const std::string name : {"walker", "runner"}) {
    Must(a->library().DeleteGraph(Yaml("{graph: " + name + "}")));
  }
  const std::string rig = Must(a->library().ListRigs({})).rigs(0).id();
  Must(a->library().DeleteRig(Yaml("{rig: '" + rig + "'}")));
  a.Crash();

  Replica& again = Start("a");
  EXPECT_EQ(Must(again.Info()).hash(), hash);
  EXPECT_THAT(Must(again->library().ListGraphs({})).graphs(), testing::IsEmpty());
  again->Drain();
  const std::string state = Must(store().ClaimSession({.session = "match", .owner = "test"})).state;
  EXPECT_THAT(state, testing::Not(HasSubstr(WalkerRig().SerializeAsString())));
}

TEST_F(Checkpoints, SessionsGoOnWhileTheStoreIsFullAndCatchUpAfterwards) {
  options().checkpoint_interval = std::chrono::milliseconds(10);
  Replica& a = StartMatch();
  a.FailStore(Failure(Reason::kStoreFull, "", "no room"));
  Must(a.Step());
  ASSERT_TRUE(Eventually([&] { return a.failed_checkpoints() > 1; }));
  EXPECT_GT(a->Measure().checkpoint_age.count(), 0);
  EXPECT_THAT(Outcome(a->CreateSession(Yaml("{name: other, graph: walker}"))),
              HasSubstr("STORE_FULL"));
  EXPECT_THAT(Outcome(a->DeleteSession(Yaml("{session: match}"))), HasSubstr("STORE_FULL"));
  EXPECT_THAT(Outcome(a->ReleaseSession(Yaml("{session: match}"))), HasSubstr("STORE_FULL"));
  EXPECT_EQ(Must(a.Attach(2)).attachment().outcome(), v1::ATTACH_OUTCOME_ATTACHED);
  const std::string hash = Must(a.Step("epoch: 2")).hash();

  a.FailStore(absl::OkStatus());
  Settle(a);
  EXPECT_EQ(a->Measure().sessions, 1);
  a.Crash();
  EXPECT_EQ(Must(Start("a").Info()).hash(), hash);
}

TEST_F(Checkpoints, OneThatIsDamagedIsRefusedAndCanBeDeleted) {
  StartMatch()->Drain();
  const StoredSession stored = Must(store().ClaimSession({.session = "match", .owner = "test"}));
  Replica& b = Start("b");
  for (const std::string& summary : {stored.summary, std::string("\xff")}) {
    const SessionWrite write = {
        .lease = Must(store().ClaimSession({.session = "match", .owner = "test"})).lease,
        .checkpoint = Checkpoint{.state = stored.state.substr(0, stored.state.size() / 2),
                                 .summary = summary},
        .release = true};
    Must(Must(store().WriteSessions({&write, 1})).front());
    EXPECT_THAT(Outcome(b.Info()), StartsWith("DATA_LOSS STORE_DAMAGED"));
  }
  EXPECT_EQ(Must(b->ListSessions({})).sessions(0).name(), "match");
  Must(b->DeleteSession(Yaml("{session: match}")));
  EXPECT_THAT(Outcome(b.Info()), StartsWith("NOT_FOUND"));
}

TEST_F(Checkpoints, ListsShowEveryReplicasSessions) {
  StartMatch();
  Replica& b = Start("b");
  for (const std::string name : {"duel", "raid"}) {
    Must(b->CreateSession(Yaml("{graph: walker, name: " + name + "}")));
  }
  EXPECT_THAT(Outcome(b->CreateSession(Yaml("{graph: walker, name: match}"))),
              StartsWith("ALREADY_EXISTS SESSION_EXISTS name"));
  std::vector<std::string> seen;
  v1::ListSessionsRequest request = Yaml("{page_size: 2}");
  do {
    const v1::ListSessionsResponse page = Must(b->ListSessions(request));
    for (const v1::SessionInfo& info : page.sessions()) {
      seen.push_back(info.name() + "@" + info.owner() + std::to_string(info.character_count()));
    }
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  EXPECT_THAT(seen, ElementsAre("duel@b0", "match@a2", "raid@b0"));
}

TEST_F(Checkpoints, ARepeatedRequestTakesEffectOnceOnAnyReplica) {
  Replica& a = StartMatch();
  Replica& b = Start("b");
  const Yaml create("{graph: walker, request_id: one}");
  const std::string made = Must(a->CreateSession(create)).name();
  EXPECT_EQ(Must(a->CreateSession(create)).name(), made);
  EXPECT_EQ(Must(b->CreateSession(create)).name(), made);
  EXPECT_EQ(Must(b->ListSessions({})).sessions_size(), 2);

  const Yaml start("{session: match, request_id: two}");
  const Yaml stop("{session: match, request_id: three}");
  const Yaml queue("{session: match, request_id: four, commands: {character: 7, spawn: {}}}");
  const std::string recording = Must(a->StartRecording(start)).name();
  EXPECT_EQ(Must(a->StartRecording(start)).name(), recording);
  Must(a->StopRecording(stop));
  Must(a->SetClock(Yaml("{session: match, tick_rate: 1}")));
  const uint64_t tick = Must(a->QueueCommands(queue)).tick();
  a->Drain();

  EXPECT_EQ(Must(b->StopRecording(stop)).name(), recording);
  EXPECT_EQ(Must(b->QueueCommands(Yaml("{session: match, request_id: four, commands: "
                                       "{character: 8, spawn: {}}}")))
                .tick(),
            tick);
  EXPECT_THAT(Must(b->SetClock(Yaml("{session: match}"))).characters(), ElementsAre(1, 2, 7));
}

TEST_F(Checkpoints, AClockGoesOnByItselfAndCountsTheSetback) {
  Replica& a = StartMatch();
  Must(a->SetClock(Yaml("{session: match, tick_rate: 200}")));
  a.Crash();
  Replica& again = Start("a");
  const v1::SessionInfo back = Must(again.Info());
  EXPECT_EQ(back.tick_rate(), 200);
  EXPECT_FALSE(back.steps_in_doubt());
  EXPECT_EQ(Must(again->QueueCommands(Yaml("{session: match}"))).setbacks(), 1);
  EXPECT_TRUE(Eventually([&] { return Must(again.Info()).tick() > back.tick() + 2; }));
}

TEST_F(Checkpoints, ARecordingGoesOnInItsFileWithNoStepTwice) {
  Replica& a = StartMatch("recording: take");
  a.Checkpoint();
  for (int i = 0; i < 3; ++i) Must(a.Step());
  a.Crash();

  Replica& again = Start("a");
  Must(again.Step("sequence: 2"));
  const std::string hash = Must(again.Step()).hash();
  Must(again->StopRecording(Yaml("{session: match}")));
  const ReplaySummary summary = Must(Replay(RecordingOn("disk")));
  EXPECT_EQ(summary.steps, 3);
  EXPECT_EQ(summary.hash, hash);
  EXPECT_TRUE(summary.finished);
}

TEST_F(Checkpoints, ARecordingThatMovesToAnotherDiskIsInPartsAndSaysSo) {
  StartMatch("recording: take")->Drain();
  Replica& b = Start("b", "other");
  const std::string hash = Must(b.Step()).hash();
  EXPECT_THAT(Outcome(b->StopRecording(Yaml("{session: match}"))),
              AllOf(StartsWith("DATA_LOSS RECORDING_FAILED"), HasSubstr("starts at tick 1")));
  EXPECT_EQ(Must(Replay(RecordingOn("disk"))).last_tick, 1);
  EXPECT_EQ(Must(Replay(RecordingOn("other"))).hash, hash);
}

TEST_F(Checkpoints, AbandonedSessionsExpireButAWatchedOneDoesNot) {
  options().lease = std::chrono::milliseconds(60);
  options().session_expiry = std::chrono::milliseconds(1500);
  Replica& a = Start("a");
  UploadWalkerTo(a, "walker", "1");
  Must(a->CreateSession(Yaml("{name: match, graph: walker}")));
  auto watcher = Must(a->Watch(Yaml("{session: match}")));
  Must(a->CreateSession(Yaml("{name: clocked, graph: walker, tick_rate: 50}")));
  ASSERT_TRUE(Eventually([&] { return a.Count(OwnershipChange::kExpired) == 1; }));
  EXPECT_THAT(Outcome(store().FindSession("clocked")), StartsWith("NOT_FOUND"));
  EXPECT_FALSE(watcher->ended());

  a.Crash();
  Replica& b = Start("b");
  ASSERT_TRUE(Eventually([&] { return b.Count(OwnershipChange::kOrphanExpired) == 1; }));
  EXPECT_THAT(Outcome(b.Info()), StartsWith("NOT_FOUND"));
}

}  // namespace
}  // namespace posewire::test
