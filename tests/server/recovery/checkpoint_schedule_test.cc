#include "server/recovery/checkpoint_schedule.h"

#include <deque>

#include "gmock/gmock.h"

namespace posewire::test {
namespace {

TEST(CheckpointSchedule, SessionsThatStartTogetherFallDueApartAndNoneLate) {
  constexpr int kSessions = 100;
  constexpr int kPollsPerInterval = 20;
  TimePoint now;
  RecoveryOptions options{.checkpoint_interval = std::chrono::seconds(2)};
  options.now = [&now] { return now; };
  std::deque<CheckpointSchedule> schedules;
  for (int i = 0; i < kSessions; ++i) {
    CheckpointSchedule& schedule = schedules.emplace_back(options, i);
    schedule.NoteUrgentChange();
    schedule.NoteTaken();
    schedule.NoteChange();
  }
  for (int interval = 0; interval < 3; ++interval) {
    std::vector<int> due(kPollsPerInterval);
    std::vector<int> checkpoints(kSessions);
    for (int& count : due) {
      now += options.checkpoint_interval / kPollsPerInterval;
      for (int i = 0; i < kSessions; ++i) {
        if (!schedules[i].IsDue()) continue;
        ++count;
        ++checkpoints[i];
        schedules[i].NoteTaken();
        schedules[i].NoteChange();
      }
    }
    EXPECT_THAT(checkpoints, testing::Each(1));
    EXPECT_THAT(due, testing::Each(testing::Le(7)));
  }
}

}  // namespace
}  // namespace posewire::test
