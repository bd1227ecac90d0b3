#include "server/engine/watcher.h"

#include "gtest/gtest.h"

namespace posewire::test {
namespace {

TEST(Watcher, ThatIsCancelledLeavesNoAlarmBehind) {
  Host host;
  const auto watcher = std::make_shared<Watcher>(host, "match", 0.01, [](Watcher&) {});
  int updates = 0;
  const auto count = [&](const Watcher::Update&) { ++updates; };
  watcher->Offer({});
  watcher->Next(count);
  watcher->Next(count);
  watcher->Notify();
  EXPECT_EQ(host.alarms.waiting_count(), 1);
  watcher->Cancel();
  EXPECT_EQ(host.alarms.waiting_count(), 0);
  EXPECT_EQ(updates, 2);
}

}  // namespace
}  // namespace posewire::test
