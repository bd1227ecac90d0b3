#include <future>

#include "absl/strings/str_cat.h"
#include "tests/client/sdk/either_client.h"

namespace posewire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class BatchTest : public EitherClient {
 protected:
  // `steps` are the items of a YAML list.
  v1::StepBatchResponse StepBatch(const std::string& steps) {
    v1::StepBatchResponse reply;
    Must(client().StepBatch(Yaml("{steps: [" + steps + "]}"), &reply));
    return reply;
  }

  static std::vector<std::string> Reasons(const v1::StepBatchResponse& batch) {
    std::vector<std::string> reasons;
    for (const v1::StepResponse& reply : batch.replies()) reasons.push_back(reply.error().reason());
    return reasons;
  }
};
POSEWIRE_TEST_EITHER_CLIENT(BatchTest);

TEST_P(BatchTest, EachReplyIsThatOfTheStepAlone) {
  constexpr int kSessions = 24;
  const auto local = NewInProcessClient();
  UploadWalker(*local);
  v1::StepBatchRequest batch;
  v1::StepBatchResponse replies;
  for (int round = 0; round < kSessions; ++round) {
    // One more joins each time, and at the front, so steps that attach go with steps that have.
    const std::string name = absl::StrCat("match-", round);
    for (Client* either : {&client(), local.get()}) Match::Create(*either, name);
    for (v1::StepRequest& step : *batch.mutable_steps()) step.clear_commands();
    *batch.add_steps() =
        Match(client(), name)
            .With(absl::StrCat("dt: 0.1, want_hash: true, commands: [", Walkers(1, 1 + round % 3),
                               "], queries: {pose: {character: 1}}"));
    batch.mutable_steps()->SwapElements(0, round);
    Must(client().StepBatch(batch, &replies));
    ASSERT_EQ(replies.replies_size(), batch.steps_size());
    for (int i = 0; i < batch.steps_size(); ++i) {
      v1::StepResponse expected;
      Must(local->Step(batch.steps(i), &expected));
      ASSERT_EQ(replies.replies(i).DebugString(), expected.DebugString());
    }
  }
}

TEST_P(BatchTest, ARefusedStepFailsAlone) {
  for (const char* name : {"a", "b", "c", "d"}) Match::Create(client(), name).Step();
  const v1::StepBatchResponse batch = StepBatch(
      "{session: a, dt: -1}, {session: b}, {session: gone}, {session: c, sequence: 9}, "
      "{session: d, sequence: 1}");
  EXPECT_THAT(Reasons(batch),
              ElementsAre("INVALID_FIELD", "", "SESSION_NOT_FOUND", "SEQUENCE_GAP", ""));
  EXPECT_EQ(batch.replies(0).error().field(), "dt");
  EXPECT_EQ(batch.replies(1).tick(), 2);
  EXPECT_EQ(batch.replies(4).tick(), 1);
  for (const char* name : {"a", "c", "d"}) EXPECT_EQ(Match(client(), name).Step().tick(), 2);
}

TEST_P(BatchTest, AReplyThatIsUsedAgainKeepsNothing) {
  for (const char* name : {"a", "b"}) Match::Create(client(), name).Step();
  v1::StepBatchResponse reply = StepBatch("{session: a, dt: -1}, {session: b}");
  Must(client().StepBatch(Yaml("{steps: {session: a}}"), &reply));
  EXPECT_THAT(Reasons(reply), ElementsAre(""));
  Must(client().StepBatch({}, &reply));
  EXPECT_EQ(reply.replies_size(), 0);
}

TEST_P(BatchTest, AMalformedBatchMakesNoStep) {
  Match match = Match::Create(client(), "a");
  v1::StepBatchResponse reply;
  v1::StepBatchRequest batch = Yaml("{steps: [{session: a}, {session: b}, {session: a}]}");
  EXPECT_THAT(Outcome(client().StepBatch(batch, &reply)), HasSubstr("\"a\" has two"));
  batch.mutable_steps()->RemoveLast();
  while (batch.steps_size() <= 1024)
    batch.add_steps()->set_session(absl::StrCat(batch.steps_size()));
  EXPECT_THAT(Outcome(client().StepBatch(batch, &reply)),
              StartsWith("INVALID_ARGUMENT INVALID_FIELD steps: there are 1025"));
  EXPECT_EQ(match.Info().tick(), 0);
}

TEST_P(BatchTest, BatchesOfTheSameSessionsInOppositeOrdersAllEnd) {
  constexpr int kRounds = 100;
  for (const char* name : {"a", "b", "c"}) Match::Create(client(), name);
  const auto repeat = [this](const char* steps) {
    for (int i = 0; i < kRounds; ++i) EXPECT_THAT(Reasons(StepBatch(steps)), testing::Each(""));
  };
  std::future<void> other =
      std::async(std::launch::async, repeat, "{session: a}, {session: b}, {session: c}");
  repeat("{session: c}, {session: b}, {session: a}");
  other.get();
  EXPECT_EQ(Match(client(), "b").Info().tick(), 2 * kRounds);
}

}  // namespace
}  // namespace posewire::test
