#include "engine/scheduler/alarms.h"

#include <latch>
#include <string>

#include "gtest/gtest.h"

namespace posewire {
namespace {

TEST(Alarms, RingInOrderOfTimeAndNeverEarly) {
  std::string order;
  std::latch rung(2);
  Alarms alarms;
  const Alarms::Clock::time_point soon = Alarms::Clock::now() + std::chrono::milliseconds(5);
  alarms.At(soon + std::chrono::hours(1), [&] { order += "never"; });
  for (const int delay : {0, 10}) {
    const Alarms::Clock::time_point due = soon + std::chrono::milliseconds(delay);
    alarms.At(due, [&, due, delay] {
      EXPECT_GE(Alarms::Clock::now(), due);
      order += std::to_string(delay) + " ";
      rung.count_down();
    });
  }
  rung.wait();
  alarms.Stop();
  EXPECT_EQ(order, "0 10 ");
}

TEST(Alarms, OneThatIsCancelledIsForgottenAndOthersOfItsTimeAreNot) {
  Alarms alarms;
  const Alarms::Clock::time_point later = Alarms::Clock::now() + std::chrono::hours(1);
  const auto held = std::make_shared<int>();
  alarms.At(later, [] {});
  alarms.Cancel(alarms.At(later, [held] {}));
  EXPECT_EQ(alarms.waiting_count(), 1);
  EXPECT_EQ(held.use_count(), 1);
}

}  // namespace
}  // namespace posewire
