#include "client/load/schedule.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "gmock/gmock.h"

namespace posewire::load {
namespace {

using std::chrono::milliseconds;
using std::chrono::nanoseconds;

Clock::time_point At(int ms) { return Clock::time_point(milliseconds(ms)); }

// A session at 100 Hz whose steps take 1 ms, but for the one sent at `stall_at`.
Tally PlayWithStall(const Window& window, int stall_at, int stall_ms) {
  Schedule schedule(At(0), 100);
  Tally tally;
  Clock::time_point now = At(0);
  while (schedule.next_due() < window.until) {
    const Clock::time_point sent = std::max(now, schedule.next_due());
    now = sent + milliseconds(sent == At(stall_at) ? stall_ms : 1);
    schedule.Answer(sent, now, window, tally);
  }
  return tally;
}

double Milliseconds(nanoseconds time) { return static_cast<double>(time.count()) / 1e6; }

TEST(Schedule, CountsOnlyTheTicksThatFallDueInTheWindow) {
  const Tally tally = PlayWithStall({At(1000), At(3000)}, 100, 500);
  EXPECT_EQ(tally.latencies.count(), 200);
  EXPECT_EQ(tally.missed_ticks, 0);
  EXPECT_EQ(tally.latencies.longest(), milliseconds(1));
}

TEST(Schedule, AStallCountsAgainstEveryTickThatItHeldUp) {
  // The nth tick after the stalled one waits 451 - 9n ms, which is over a period until n is 49.
  const Tally tally = PlayWithStall({At(0), At(1000)}, 100, 451);
  EXPECT_EQ(tally.latencies.count(), 100);
  EXPECT_EQ(tally.missed_ticks, 49);
  EXPECT_EQ(tally.latencies.longest(), milliseconds(451));
  EXPECT_NEAR(Milliseconds(tally.latencies.Quantile(0.75)), 451 - 9 * 25, 2);
}

TEST(Schedule, TicksTooLateToSendAreAnsweredByTheNextReply) {
  Schedule schedule(At(0), 100);
  Tally tally;
  schedule.Answer(At(5000), At(5001), {At(0), At(9000)}, tally);
  EXPECT_EQ(schedule.next_due(), At(4010));
  EXPECT_EQ(tally.latencies.count(), 401);
  EXPECT_EQ(tally.missed_ticks, 401);
  EXPECT_EQ(tally.latencies.longest(), milliseconds(5001));
}

TEST(Schedule, TicksThatAreNeverAnsweredAreMissed) {
  Schedule schedule(At(0), 100);
  Tally tally;
  schedule.Abandon(At(2500), {At(1000), At(2000)}, tally);
  EXPECT_EQ(tally.latencies.count(), 100);
  EXPECT_EQ(tally.missed_ticks, 100);
  EXPECT_EQ(tally.latencies.longest(), milliseconds(1500));
}

TEST(Latencies, QuantilesOfMergedPartsAreWithinAHundredthAboveTheTrueOnes) {
  std::mt19937 random(1);
  std::vector<int64_t> all;
  Latencies merged;
  for (int part = 0; part < 10; ++part) {
    Latencies latencies;
    for (int i = 0; i < 500; ++i) {
      all.push_back(std::llround(std::exp2(std::uniform_real_distribution(0.0, 45.0)(random))));
      latencies.Add(nanoseconds(all.back()));
    }
    merged.Merge(latencies);
  }
  std::ranges::sort(all);
  for (size_t rank = 1; rank <= all.size(); rank += 7) {
    const int64_t found = merged.Quantile((rank - 0.5) / all.size()).count();
    EXPECT_GE(found, all[rank - 1]);
    EXPECT_LE(found, all[rank - 1] * 1.01);
  }
  EXPECT_EQ(merged.Quantile(1).count(), all.back());
  EXPECT_EQ(Latencies().Quantile(0.5).count(), 0);
}

}  // namespace
}  // namespace posewire::load
