#include "engine/scheduler/step_thread_pool.h"

#include <array>
#include <latch>

#include "gmock/gmock.h"

namespace posewire {
namespace {

TEST(StepThreadPool, RunsEveryPartOnceForCallersSideBySide) {
  const std::atomic<int> running_jobs = 0;
  StepThreadPool pool(3, running_jobs);
  const auto call_often = [&] {
    for (int round = 0; round < 300; ++round) {
      std::vector<int> runs(round % 7);
      pool.Run(static_cast<int>(runs.size()), [&](int part) { ++runs[part]; });
      EXPECT_THAT(runs, testing::Each(1));
    }
  };
  const std::jthread other(call_often);
  call_often();
}

TEST(StepThreadPool, RunsPartsAtOnceAndNeverMakesAnotherCallerWaitForThem) {
  const std::atomic<int> running_jobs = 0;
  StepThreadPool pool(3, running_jobs);
  std::latch all_running(3);
  std::latch released(1);
  const std::jthread heavy([&] {
    pool.Run(3, [&](int) {
      all_running.count_down();
      released.wait();
    });
  });
  all_running.wait();
  EXPECT_EQ(pool.width(), 1);
  int parts = 0;
  pool.Run(2, [&](int) { ++parts; });
  EXPECT_EQ(parts, 2);
  released.count_down();
}

TEST(StepThreadPool, StartsEachThreadOnItsOwnShare) {
  const std::atomic<int> running_jobs = 0;
  StepThreadPool pool(2, running_jobs);
  const std::thread::id caller = std::this_thread::get_id();
  std::latch both_running(2);
  std::array<int, 2> first_parts = {-1, -1};
  pool.Run(8, [&](int part) {
    int& first = first_parts[std::this_thread::get_id() == caller ? 0 : 1];
    if (first >= 0) return;
    first = part;
    both_running.arrive_and_wait();
  });
  EXPECT_THAT(first_parts, testing::ElementsAre(0, 4));
}

TEST(StepThreadPool, OffersOnlyTheCoresThatOtherJobsLeave) {
  std::atomic<int> running_jobs = 0;
  const StepThreadPool pool(4, running_jobs);
  std::vector<int> widths;
  for (; running_jobs < 6; ++running_jobs) widths.push_back(pool.width());
  EXPECT_THAT(widths, testing::ElementsAre(16, 16, 12, 8, 1, 1));
}

}  // namespace
}  // namespace posewire
