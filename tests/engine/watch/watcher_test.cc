#include "engine/watch/watcher.h"

#include "gtest/gtest.h"

namespace posewire::test {
namespace {

TEST(Watcher, ThatIsCancelledLeavesNoAlarmBehind) {
  Workers workers;
  Alarms alarms;
  const auto watcher = std::make_shared<Watcher>(workers, alarms, "match", 0.01, [](Watcher&) {});
  int updates = 0;
  const auto count = [&](const Watcher::Update&) { ++updates; };
  watcher->Promise([] { return v1::WatchResponse(); });
  watcher->Flush();
  watcher->Next(count);
  watcher->Next(count);
  watcher->Notify();
  EXPECT_EQ(alarms.waiting_count(), 1);
  watcher->Cancel();
  EXPECT_EQ(alarms.waiting_count(), 0);
  EXPECT_EQ(updates, 2);
}

}  // namespace
}  // namespace posewire::test
