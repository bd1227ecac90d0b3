// Sessions that meet a server of another release, or one with lower limits.

#include <atomic>
#include <functional>

#include "engine/archive/framing.h"
#include "engine/archive/recording.h"
#include "engine/archive/replay.h"
#include "engine/archive/versions.h"
#include "engine/library/content_id.h"
#include "server/recovery/checkpoints.h"
#include "tests/server/recovery/cluster.h"

namespace posewire::test {
namespace {

using storage::v1::CheckpointSummary;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class Upgrade : public Cluster {
 protected:
  using Edit = std::function<void(storage::v1::Checkpoint&, CheckpointSummary&)>;

  // Has another release hand `match` over, with these changes to what it wrote.
  void Rewrite(const Edit& edit, const std::vector<Content>& needs = {}) {
    const StoredSession stored = Must(store().ClaimSession({.session = "match", .owner = "other"}));
    storage::v1::Checkpoint checkpoint = Must(DecodeCheckpoint(stored));
    CheckpointSummary summary = Must(DecodeSummary(stored));
    checkpoint.set_at_rest_in_epoch(stored.lease.epoch);
    edit(checkpoint, summary);
    const SessionWrite write = {.lease = stored.lease,
                                .checkpoint = Checkpoint{checkpoint.SerializeAsString(),
                                                         summary.SerializeAsString(), needs},
                                .release = true};
    Must(Must(store().WriteSessions({&write, 1})).front());
  }

  // Why a new replica refuses `match`, which it must still list, and must not have claimed.
  std::string Refusal() {
    const uint64_t epoch = Must(store().FindSession("match")).lease.epoch;
    Replica& replica = Start("refuser");
    // A refusal may say how much memory is taken, which grows until the library has loaded ahead.
    EXPECT_TRUE(Eventually([&] { return replica->library().Measure().graph_bytes > 0; }));
    std::string outcome = Outcome(replica.Info());
    EXPECT_EQ(Outcome(replica.Attach(epoch + 1)), outcome);
    EXPECT_EQ(Must(replica->ListSessions({})).sessions(0).name(), "match");
    EXPECT_EQ(Must(store().FindSession("match")).lease.epoch, epoch);
    return outcome;
  }
};

TEST_F(Upgrade, ASessionOfAnEarlierBehaviourGoesOnAndSaysSoOnEveryLaterServer) {
  StartMatch()->Drain();
  Rewrite([](auto& checkpoint, auto& summary) {
    summary.set_behavior_version(kBehaviourVersion - 1);
    checkpoint.mutable_snapshot()->set_behavior_version(kBehaviourVersion - 1);
    checkpoint.mutable_snapshot()->set_hash("0123456789abcdef");
  });
  Replica& b = Start("b");
  EXPECT_TRUE(Must(b.Info()).has_earlier_behavior_version());
  EXPECT_EQ(Must(b.Step()).sequence(), 2);
  b->Drain();
  EXPECT_EQ(Must(DecodeSummary(Must(store().FindSession("match")))).behavior_version(),
            kBehaviourVersion);

  Replica& c = Start("c");
  const v1::SessionInfo info = Must(c.Info());
  EXPECT_TRUE(info.has_earlier_behavior_version());
  EXPECT_EQ(info.setbacks(), 0);
  EXPECT_EQ(Must(c.Attach(100)).attachment().behavior_version(), kBehaviourVersion);
}

TEST_F(Upgrade, ARecordingGoesOnAcrossABehaviourVersionWithItsLaterStepsChecked) {
  StartMatch("recording: take")->Drain();
  std::string file = ArchiveHeader(ArchiveKind::kRecording);
  RecordingReader reader = Must(RecordingReader::Open(RecordingOn("disk")));
  for (storage::v1::Record record; Must(reader.Next(&record));) {
    if (record.has_snapshot()) {
      record.mutable_snapshot()->set_behavior_version(kBehaviourVersion - 1);
    }
    if (record.has_step()) record.mutable_step()->set_hash("0123456789abcdef");
    Must(AppendBlock(record, &file));
  }
  WriteFile(RecordingOn("disk"), file);
  Rewrite([&](auto& checkpoint, auto& /*summary*/) {
    checkpoint.mutable_snapshot()->set_behavior_version(kBehaviourVersion - 1);
    checkpoint.mutable_recording()->set_size(file.size());
  });

  Replica& b = Start("b");
  const std::string hash = Must(b.Step()).hash();
  Must(b->StopRecording(Yaml("{session: match}")));
  const ReplaySummary summary = Must(Replay(RecordingOn("disk")));
  EXPECT_EQ(summary.steps, 2);
  EXPECT_EQ(summary.first_differing_tick, 1);
  EXPECT_EQ(summary.hash, hash);

  file = ArchiveHeader(ArchiveKind::kRecording);
  RecordingReader whole = Must(RecordingReader::Open(RecordingOn("disk")));
  for (storage::v1::Record record; Must(whole.Next(&record));) {
    if (record.step().tick() == 2) record.mutable_step()->mutable_request()->set_dt(0.2);
    Must(AppendBlock(record, &file));
  }
  WriteFile(RecordingOn("disk"), file);
  EXPECT_THAT(Outcome(Replay(RecordingOn("disk"))),
              AllOf(HasSubstr("REPLAY_DIVERGED"), HasSubstr("tick 2")));
}

TEST_F(Upgrade, ASessionOfALaterFormatIsLeftAsItIs) {
  StartMatch()->Drain();
  Rewrite(
      [](auto& /*checkpoint*/, auto& summary) { summary.set_format_version(kFormatVersion + 1); });
  EXPECT_THAT(Refusal(), StartsWith("FAILED_PRECONDITION FORMAT_TOO_NEW"));
}

TEST_F(Upgrade, ASessionOfALaterBehaviourIsLeftAsItIs) {
  StartMatch()->Drain();
  Rewrite([](auto& /*checkpoint*/, auto& summary) {
    summary.set_behavior_version(kBehaviourVersion + 1);
  });
  EXPECT_THAT(Refusal(), StartsWith("FAILED_PRECONDITION BEHAVIOR_TOO_NEW"));
}

TEST_F(Upgrade, ASessionWithALaterOptionIsLeftAsItIs) {
  StartMatch()->Drain();
  Rewrite([](auto& /*checkpoint*/, CheckpointSummary& summary) {
    v1::SessionOptions* options = summary.mutable_info()->mutable_options();
    v1::SessionOptions::GetReflection()->MutableUnknownFields(options)->AddVarint(1000, 1);
  });
  EXPECT_THAT(Refusal(), AllOf(HasSubstr("FORMAT_TOO_NEW"), HasSubstr("1000 of SessionOptions")));
}

TEST_F(Upgrade, ASessionWithALaterKindOfNodeIsLeftAsItIs) {
  StartMatch()->Drain();
  v1::Graph graph = WalkerGraph();
  v1::Node* node = graph.add_nodes();
  v1::Node::GetReflection()->MutableUnknownFields(node)->AddLengthDelimited(1000, "");
  const std::string rig = RigId(WalkerRig().SerializeAsString());
  const std::string id = GraphId(rig, graph.SerializeAsString());
  Rewrite([&](auto& /*checkpoint*/, auto& summary) { summary.add_graphs(id); },
          {{id, [&] { return rig + graph.SerializeAsString(); }}});
  EXPECT_THAT(Refusal(), AllOf(HasSubstr("FORMAT_TOO_NEW"), HasSubstr("1000 of Node")));
}

TEST_F(Upgrade, FieldsThatALaterReleaseAddsToACheckpointArePassedOver) {
  Replica& a = StartMatch();
  const std::string hash = Must(a.Info()).hash();
  a->Drain();
  Rewrite([](storage::v1::Checkpoint& checkpoint, CheckpointSummary& summary) {
    storage::v1::SessionState* state = checkpoint.mutable_snapshot()->mutable_state();
    for (google::protobuf::Message* message : std::initializer_list<google::protobuf::Message*>{
             &summary, &checkpoint, state, state->mutable_frames(1)->mutable_appearances()}) {
      message->GetReflection()->MutableUnknownFields(message)->AddVarint(1000, 1);
    }
  });
  EXPECT_EQ(Must(Start("b").Info()).hash(), hash);
}

TEST_F(Upgrade, AMatchThatIsOverLoweredLimitsGoesOnButCannotGrow) {
  Replica& a = StartMatch("options: {history: 3, rollback: true}");
  Must(a.Step("commands: [" + Walkers(3, 40) + "]"));
  const std::string hash = Must(a.Info()).hash();
  a->Drain();

  limits().asset_bytes = limits().snapshot_bytes = limits().session_memory_bytes = 1;
  limits().bones = limits().nodes = limits().expression_length = 1;
  limits().characters = limits().commands = limits().events = limits().history_seconds = 1;
  Replica& b = Start("b");
  EXPECT_EQ(Must(b.Info()).hash(), hash);
  // Its history fills up meanwhile, and then turns over many times.
  for (int i = 0; i < 200; ++i) ASSERT_EQ(Outcome(b.Step()), "OK") << i;
  EXPECT_THAT(Outcome(b.Step("commands: {character: 41, spawn: {}}")),
              StartsWith("RESOURCE_EXHAUSTED"));
  b->Drain();
  EXPECT_EQ(Must(Start("c").Step()).sequence(), 203);
}

TEST_F(Upgrade, QueuedCommandsOutlastLoweredLimits) {
  Replica& a = StartMatch();
  Must(a->SetClock(Yaml("{session: match, tick_rate: 1}")));
  Must(a->QueueCommands(Yaml("{session: match, commands: [" + Walkers(3, 5) + "]}")));
  a->Drain();
  limits().characters = limits().commands = 1;
  EXPECT_EQ(Must(Start("b")->SetClock(Yaml("{session: match}"))).character_count(), 5);
}

TEST_F(Upgrade, AServerWithoutTheMemoryLeavesASessionForOneThatHasIt) {
  Replica& a = StartMatch();
  Must(a.Step("commands: [" + Walkers(3, 500) + "]"));
  a->Drain();
  limits().memory_bytes = 256 << 10;
  EXPECT_THAT(Refusal(), StartsWith("RESOURCE_EXHAUSTED MEMORY_FULL"));
  limits() = {};
  const v1::SessionInfo info = Must(Start("b").Info());
  EXPECT_EQ(info.character_count(), 500);
  EXPECT_EQ(info.setbacks(), 0);
}

TEST_F(Upgrade, AServerWithoutExpiryKeepsSessionsThatAreOverdue) {
  StartMatch()->Drain();
  const SessionWrite overdue = {
      .lease = Must(store().ClaimSession({.session = "match", .owner = "other"})).lease,
      .lifetime = std::chrono::milliseconds(1),
      .release = true};
  Must(Must(store().WriteSessions({&overdue, 1})).front());
  options().lease = std::chrono::milliseconds(12);
  options().session_expiry = {};
  Replica& b = Start("b");
  ASSERT_TRUE(Eventually([&] { return Must(store().FindSession("match")).silence.count() > 2; }));
  // Each round of leases ends in one of these calls.
  std::atomic<int> rounds = 0;
  b.BeforeStoreCalls([&](std::string_view method) {
    if (method == "ListSessions" || method == "ExpireSessions") ++rounds;
  });
  EXPECT_TRUE(Eventually([&] { return rounds >= 3; }));
  b.BeforeStoreCalls(nullptr);
  EXPECT_EQ(Outcome(b.Info()), "OK");
}

}  // namespace
}  // namespace posewire::test
