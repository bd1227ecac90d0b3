#include "client/sdk/remote/replay_log.h"

#include "client/sdk/remote/step_stream.h"
#include "tests/support_server/match.h"

namespace posewire::test {
namespace {

ReplayLog LogOfSteps(int count, size_t max_bytes = 1 << 20) {
  ReplayLog log(0, "start", max_bytes);
  for (int i = 0; i < count; ++i) log.Append(SerialiseStep(Yaml("{session: match, dt: 1}")));
  return log;
}

TEST(ReplayLog, KeepsStepsBackToTheLastCheckpointButOne) {
  ReplayLog log = LogOfSteps(30);
  const auto base_after = [&](int checkpoint) {
    EXPECT_TRUE(log.NoteReply(Yaml(
        "{sequence: 30, receipt: {checkpoint_sequence: " + std::to_string(checkpoint) + "}}")));
    return log.base();
  };
  EXPECT_EQ(base_after(10), 0);
  EXPECT_EQ(base_after(20), 10);
  EXPECT_EQ(base_after(20), 10);
  EXPECT_EQ(base_after(25), 20);
  EXPECT_EQ(log.last(), 30);
}

TEST(ReplayLog, DropsTheOldestPastItsSize) {
  const ReplayLog log = LogOfSteps(1000, 2000);
  EXPECT_GT(log.base(), 900);
  EXPECT_LT(log.base(), 1000);
  EXPECT_EQ(log.last(), 1000);
}

TEST(ReplayLog, StillComparesEventsOnceItHasForgottenHashes) {
  ReplayLog log = LogOfSteps(1);
  EXPECT_TRUE(log.NoteReply(Yaml("{sequence: 1, tick: 1, hash: one}")));
  log.ForgetHashes();
  EXPECT_TRUE(log.NoteHash(0, "other"));
  EXPECT_TRUE(log.NoteReply(Yaml("{sequence: 1, tick: 1, hash: other}")));
  EXPECT_FALSE(log.NoteReply(Yaml("{sequence: 1, tick: 1, events: {name: step}}")));
}

TEST(ReplayLog, NoticesAReplyThatDiffers) {
  ReplayLog log = LogOfSteps(3);
  EXPECT_FALSE(log.NoteHash(0, "other"));
  EXPECT_TRUE(log.NoteReply(Yaml("{sequence: 1, tick: 1, receipt: {hash: one}}")));
  EXPECT_TRUE(log.NoteReply(Yaml("{sequence: 1, tick: 1, hash: one}")));
  EXPECT_FALSE(log.NoteReply(Yaml("{sequence: 1, tick: 1, hash: other}")));

  EXPECT_TRUE(log.NoteReply(Yaml("{sequence: 2, tick: 2, events: {name: step}}")));
  EXPECT_FALSE(log.NoteReply(Yaml("{sequence: 2, tick: 2}")));

  EXPECT_TRUE(log.NoteReply(
      Yaml("{sequence: 3, tick: 3, receipt: {checkpoint_sequence: 2, checkpoint_hash: two}}")));
  EXPECT_FALSE(log.NoteHash(2, "other"));
}

}  // namespace
}  // namespace posewire::test
