// What an OK promises: journalled commands, and calls whose outcome in the store is unknown.
#include <future>
#include <thread>

#include "absl/strings/str_cat.h"
#include "engine/archive/replay.h"
#include "engine/archive/snapshot.h"
#include "tests/server/recovery/cluster.h"

namespace posewire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class Commits : public Cluster {
 protected:
  // Only the test writes its checkpoints.
  Replica& StartClocked(const std::string& more = "tick_rate: 1") {
    Replica& replica = StartWithoutThreads("a");
    UploadWalkerTo(replica, "walker", "1");
    Must(replica->CreateSession(Yaml("{name: match, graph: walker, " + more + "}")));
    return replica;
  }

  static absl::StatusOr<v1::QueueCommandsResponse> Spawn(Replica& replica, int character,
                                                         const std::string& fields = "") {
    return replica->QueueCommands(
        Yaml(absl::StrCat("{session: match, request_id: r", character,
                          ", commands: {character: ", character, ", spawn: {", fields, "}}}")));
  }

  static v1::SessionInfo StopClock(Replica& replica) {
    return Must(replica->SetClock(Yaml("{session: match}")));
  }
};

TEST_F(Commits, JournalledCommandsAreReplayedAtTheirTicksAndOnlyOnce) {
  Replica& a = StartClocked("tick_rate: 500, recording: take");
  std::map<uint64_t, uint64_t> promised;
  for (int character = 1; character <= 5; ++character) {
    const uint64_t tick = promised[character] = Must(Spawn(a, character)).tick();
    ASSERT_TRUE(Eventually([&] { return Must(a.Info()).tick() > tick; }));
  }
  a.Crash();

  Replica& again = Start("a");
  EXPECT_EQ(Must(Spawn(again, 5)).tick(), promised[5]);
  EXPECT_THAT(StopClock(again).characters(), ElementsAre(1, 2, 3, 4, 5));
  Must(again->StopRecording(Yaml("{session: match}")));
  std::map<uint64_t, uint64_t> applied;
  const auto note = [&](const v1::StepRequest& request, const v1::StepResponse& reply) {
    for (const v1::Command& command : request.commands()) {
      EXPECT_TRUE(applied.emplace(command.character(), reply.tick()).second);
    }
  };
  Must(Replay(RecordingOn("disk"), {.on_step = note}));
  EXPECT_EQ(applied, promised);
}

TEST_F(Commits, AJournalledCommandOutlivesTheDeletionOfItsGraph) {
  Replica& a = StartClocked();
  UploadWalkerTo(a, "runner", "2");
  Must(Spawn(a, 1, "graph: runner"));
  Must(a->library().DeleteGraph(Yaml("{graph: runner}")));
  a.Crash();
  EXPECT_THAT(StopClock(Start("a")).characters(), ElementsAre(1));
}

TEST_F(Commits, CommandsThatComeDuringAWriteShareTheNext) {
  constexpr int kCallers = 8;
  Replica& a = StartClocked();
  Must(Spawn(a, 100));
  a.Checkpoint();
  std::promise<void> go;
  const std::shared_future<void> gate = go.get_future();
  std::atomic<int> writes = 0;
  a.BeforeStoreCalls([&](std::string_view method) {
    if (method == "WriteSessions" && ++writes == 1) gate.wait();
  });
  {
    std::vector<std::jthread> callers;
    for (int i = 1; i <= kCallers; ++i) {
      callers.emplace_back([&, i] { EXPECT_EQ(Outcome(Spawn(a, i)), "OK"); });
    }
    EXPECT_TRUE(Eventually([&] {
      const auto saved = Must(DecodeSnapshot(Must(a->SaveSnapshot(Yaml("{session: match}")))));
      const auto& now = *saved.state().frames().rbegin();
      return saved.queued_commands_size() + now.characters_size() == kCallers + 1;
    }));
    go.set_value();
  }
  a.BeforeStoreCalls(nullptr);
  // The clock's first tick may ask for one checkpoint.
  EXPECT_LE(writes, 3);
}

TEST_F(Commits, OnceTheJournalHasFailedCommandsAreRefusedWithoutEffect) {
  Replica& a = StartClocked();
  store().SetFull(true);
  EXPECT_THAT(Outcome(Spawn(a, 1)), HasSubstr("STORE_FULL"));
  EXPECT_THAT(Outcome(Spawn(a, 1)), HasSubstr("STORE_FULL"));
  EXPECT_THAT(Outcome(Spawn(a, 2)), HasSubstr("STORE_FULL"));
  store().SetFull(false);
  Must(Spawn(a, 1));
  a.Crash();
  EXPECT_THAT(StopClock(Start("a")).characters(), ElementsAre(1));
}

TEST_F(Commits, ASpawnThatIsRefusedAtItsTickCostsNoOtherCommand) {
  Replica& a = StartClocked("");
  Must(a.Step("commands: [" + Walkers(1, 2) + "]"));
  storage::v1::Snapshot snapshot =
      Must(DecodeSnapshot(Must(a->SaveSnapshot(Yaml("{session: match}")))));
  snapshot.set_tick_rate(1);
  const v1::StepRequest queued =
      Yaml("{commands: [" + Walkers(3, 400) + "{character: 1, despawn: {}}]}");
  *snapshot.mutable_queued_commands() = queued.commands();

  limits().session_memory_bytes = 100 << 10;
  Replica& b = Start("b");
  Must(b->RestoreSnapshot(Yaml("{replace: true}"), Must(EncodeSnapshot(snapshot))));
  const v1::SessionInfo info = StopClock(b);
  EXPECT_EQ(info.characters(0), 2);
  EXPECT_EQ(info.characters(1), 3);
  EXPECT_LT(info.character_count(), 399);
}

TEST_F(Commits, AReleaseThatMayHaveLandedHoldsStepsBackUntilThatIsKnown) {
  Replica& a = StartClocked("");
  Must(a.Step());
  a.LoseRepliesTo("WriteSessions");
  EXPECT_THAT(Outcome(a->ReleaseSession(Yaml("{session: match}"))), HasSubstr("STORE_UNAVAILABLE"));
  EXPECT_THAT(Outcome(a.Step()), StartsWith("UNAVAILABLE"));
  a.LoseRepliesTo("");
  a.maintenance().RenewAndExpire();
  EXPECT_EQ(Must(a.Step()).sequence(), 2);

  a.BeforeStoreCalls([&](std::string_view method) { store().SetFull(method == "WriteSessions"); });
  EXPECT_THAT(Outcome(a->ReleaseSession(Yaml("{session: match}"))), HasSubstr("STORE_FULL"));
  a.BeforeStoreCalls(nullptr);
  EXPECT_EQ(Must(a.Step()).sequence(), 3);
}

TEST_F(Commits, AClaimWhoseAnswerWasLostDoesNotFenceItsOwnServer) {
  Replica& a = StartClocked("");
  a.LoseRepliesTo("ClaimSession");
  Must(a.Attach(5));
  Must(a.Step("epoch: 5"));
  EXPECT_EQ(a.Checkpoint().sequence(), 1);
  EXPECT_EQ(a.Count(OwnershipChange::kFenced), 0);
}

TEST_F(Commits, AStoppedRecordingIsNotCutBackToAnOlderCheckpoint) {
  Replica& a = StartClocked("recording: take");
  Must(a.Step());
  a.Checkpoint();
  const MemoryStore::State older = store().Save();
  for (int i = 0; i < 3; ++i) Must(a.Step());
  Must(a->StopRecording(Yaml("{session: match}")));
  a.Crash();
  store().Rewind(older);

  options().lease = {};
  Replica& again = StartWithoutThreads("a");
  EXPECT_EQ(Must(again.Info()).recording(), "");
  EXPECT_EQ(Must(again->StopRecording(Yaml("{session: match}"))).name(), "take");
  EXPECT_EQ(Must(Replay(RecordingOn("disk"))).steps, 4);
}

TEST_F(Commits, IdleSessionsCostNoWrites) {
  Replica& a = StartClocked("");
  a.maintenance().RenewAndExpire();
  std::set<std::string> methods;
  a.BeforeStoreCalls([&](std::string_view method) { methods.emplace(method); });
  a.maintenance().WriteDueCheckpoints();
  a.maintenance().RenewAndExpire();
  a.BeforeStoreCalls(nullptr);
  EXPECT_THAT(methods, ElementsAre("Heartbeat", "ListSessions"));
}

}  // namespace
}  // namespace posewire::test
