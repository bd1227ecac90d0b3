// Attaching, fencing, and what a writer is told.
#include "absl/strings/str_cat.h"
#include "tests/server/recovery/cluster.h"

namespace posewire::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Epochs : public Cluster {
 protected:
  // The fields with which the writer that first attached in epoch 2 resumes.
  static std::string Resuming(const v1::StepResponse& first, uint64_t replays_after) {
    return absl::StrCat("first_epoch: 2, incarnation: ", first.attachment().incarnation(),
                        ", replays_after: ", replays_after);
  }
};

TEST_F(Epochs, OnlyAHigherOneAttachesAndOnlyItSteps) {
  Replica& a = StartMatch();
  EXPECT_THAT(Outcome(a.Step("epoch: 1")), StartsWith("ABORTED NOT_ATTACHED"));
  const v1::StepResponse attached = Must(a.Attach(5));
  EXPECT_EQ(attached.attachment().outcome(), v1::ATTACH_OUTCOME_ATTACHED);
  EXPECT_EQ(attached.sequence(), 1);
  EXPECT_EQ(attached.hash(), Must(a.Info()).hash());

  for (Replica* replica : {&a, &Start("b")}) {
    const v1::Attachment stale = Must(replica->Attach(5, "force: true")).attachment();
    EXPECT_EQ(stale.outcome(), v1::ATTACH_OUTCOME_STALE_EPOCH);
    EXPECT_EQ(stale.epoch(), 5);
    EXPECT_THAT(Outcome(replica->Step("epoch: 4")), StartsWith("ABORTED NOT_ATTACHED"));
  }
  EXPECT_EQ(Must(a.Step("epoch: 5")).sequence(), 2);
}

TEST_F(Epochs, AMalformedAttachIsRefused) {
  Replica& a = StartMatch();
  EXPECT_THAT(Outcome(a.Attach(0)), HasSubstr("INVALID_FIELD epoch"));
  EXPECT_THAT(Outcome(a.Attach(uint64_t{1} << 60)), HasSubstr("INVALID_FIELD epoch"));
  EXPECT_THAT(Outcome(a.Attach(3, "first_epoch: 3, incarnation: 1")),
              HasSubstr("attach.first_epoch"));
  EXPECT_THAT(Outcome(a.Attach(3, "first_epoch: 2")), HasSubstr("needs both"));
  EXPECT_THAT(Outcome(a.Step("epoch: 3, attach: {}")), HasSubstr("takes no step"));
  EXPECT_EQ(Must(a.Info()).epoch(), 1);
}

TEST_F(Epochs, AHandoverLosesNothing) {
  Replica& a = StartMatch();
  Replica& b = Start("b");
  const std::string hash = Must(a.Step()).hash();
  EXPECT_EQ(Must(b.Attach(2)).attachment().outcome(), v1::ATTACH_OUTCOME_HELD_ELSEWHERE);
  EXPECT_EQ(b->OwnerOf("match"), "a");
  EXPECT_EQ(a->OwnerOf("match"), "");
  EXPECT_THAT(Outcome(b.Info()), HasSubstr("SESSION_ELSEWHERE"));
  EXPECT_THAT(Outcome(b->ReleaseSession(Yaml("{session: match}"))), HasSubstr("SESSION_ELSEWHERE"));

  Must(a->ReleaseSession(Yaml("{session: match, epoch: 2}")));
  const v1::StepResponse attached = Must(b.Attach(2));
  EXPECT_EQ(attached.hash(), hash);
  EXPECT_FALSE(attached.attachment().steps_in_doubt());
  EXPECT_EQ(a.Count(OwnershipChange::kReleased), 1);
  EXPECT_EQ(b.Count(OwnershipChange::kTakenOver), 1);

  // The same call again, as if it had been held up.
  Must(b->ReleaseSession(Yaml("{session: match, epoch: 2}")));
  EXPECT_EQ(Must(b.Step("epoch: 2")).sequence(), 3);
}

TEST_F(Epochs, AnOldOwnerCannotOverwriteTheNewOne) {
  Replica& a = StartMatch();
  Replica& b = Start("b");
  const v1::StepResponse first = Must(a.Attach(2));
  const auto watcher = Must(a->Watch(Yaml("{session: match}")));
  a.CutOff();
  Must(b.Attach(3, Resuming(first, 1) + ", force: true"));
  const std::string hash = Must(b.Step("epoch: 3, sequence: 2")).hash();
  b.Checkpoint();

  for (int i = 0; i < 5; ++i) Must(a.Step("epoch: 2, commands: {character: 1, despawn: {}}"));
  a.FailStore(absl::OkStatus());
  EXPECT_THAT(Outcome(a->CheckpointSession(Yaml("{session: match}"))), StartsWith("UNAVAILABLE"));
  EXPECT_TRUE(Eventually([&] { return a.Count(OwnershipChange::kFenced) == 1; }));
  EXPECT_TRUE(watcher->ended());
  EXPECT_THAT(Outcome(a.Step("epoch: 2")), StartsWith("ABORTED NOT_ATTACHED"));

  b.Crash();
  EXPECT_EQ(Must(Start("b").Info()).hash(), hash);
}

TEST_F(Epochs, AnIdleOwnerLearnsOfItsLossByItself) {
  options().lease = std::chrono::milliseconds(60);
  Replica& a = StartMatch();
  Must(Start("b").Attach(2, "force: true"));
  EXPECT_TRUE(Eventually([&] { return a.Count(OwnershipChange::kFenced) == 1; }));
  EXPECT_EQ(a->Measure().sessions, 0);
}

TEST_F(Epochs, AnAttachAtAStaleOwnerGetsTheNewerState) {
  Replica& a = StartMatch();
  Replica& b = Start("b");
  const v1::StepResponse first = Must(a.Attach(2));
  Settle(a);
  Must(b.Attach(3, Resuming(first, 1) + ", force: true"));
  const std::string hash = Must(b.Step("epoch: 3, sequence: 2")).hash();
  b.Checkpoint();
  EXPECT_EQ(Must(a.Attach(4, Resuming(first, 2) + ", force: true")).hash(), hash);
}

TEST_F(Epochs, AWriterCannotResumeOverSomeoneElsesChange) {
  Replica& a = StartMatch();
  const v1::StepResponse first = Must(a.Attach(2));
  Must(a.Step());
  EXPECT_THAT(Outcome(a.Step("epoch: 2, sequence: 2")), StartsWith("ABORTED NOT_ATTACHED"));
  EXPECT_THAT(Outcome(a.Attach(3, Resuming(first, 1))), StartsWith("ABORTED SESSION_CHANGED"));

  Must(a->DeleteSession(Yaml("{session: match}")));
  Must(a->CreateSession(Yaml("{name: match, graph: walker}")));
  EXPECT_THAT(Outcome(a.Attach(4, Resuming(first, 0))), StartsWith("ABORTED SESSION_CHANGED"));
}

TEST_F(Epochs, AWriterThatKeptTooLittleIsTold) {
  Replica& a = StartMatch();
  const v1::StepResponse first = Must(a.Attach(2));
  Settle(a);
  for (int i = 0; i < 4; ++i) Must(a.Step("epoch: 2"));
  a.Crash();
  EXPECT_THAT(Outcome(Start("a").Attach(3, Resuming(first, 3))),
              StartsWith("DATA_LOSS STEPS_LOST"));
}

TEST_F(Epochs, ReceiptsTellOfCheckpointsHashesAndNames) {
  Replica& a = StartMatch();
  Must(a.Attach(2));
  Settle(a);
  Must(a.Step("epoch: 2"));
  const v1::CheckpointSessionResponse stored = a.Checkpoint();
  const v1::Receipt told = Must(a.Step("epoch: 2")).receipt();
  EXPECT_EQ(told.checkpoint_sequence(), 2);
  EXPECT_EQ(told.checkpoint_hash(), stored.hash());
  for (int sequence = 4; sequence < 16; ++sequence) {
    EXPECT_FALSE(Must(a.Step("epoch: 2")).has_receipt()) << sequence;
  }
  const v1::StepResponse sixteenth = Must(a.Step("epoch: 2"));
  EXPECT_EQ(sixteenth.receipt().hash(), sixteenth.hash());

  // The second is a repeat, as after a lost reply.
  for (int attempt = 0; attempt < 2; ++attempt) {
    const v1::Receipt named =
        Must(a.Step("epoch: 2, sequence: 17, commands: {character: 9, spawn: {graph: walker}}"))
            .receipt();
    ASSERT_EQ(named.graphs_size(), 1);
    EXPECT_EQ(named.graphs(0).id(), Must(a.Info()).graph());
  }
  EXPECT_FALSE(Must(a.Step()).has_receipt());
}

}  // namespace
}  // namespace posewire::test
