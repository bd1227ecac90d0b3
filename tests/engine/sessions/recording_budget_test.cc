#include "engine/sessions/recording_budget.h"

#include "gmock/gmock.h"
#include "tests/support_engine/requests.h"
#include "tests/support_engine/scratch.h"

namespace posewire::test {
namespace {

TEST(RecordingBudget, LeavesRoomOnTheDiskForCheckpoints) {
  const ScratchDirectory scratch;
  RecordingBudget budget(scratch.path(), HighestLimits());
  EXPECT_EQ(Outcome(budget.Spend(1)), "OK");
  // Without a reserve this would fit. Other programs' writes meanwhile are far smaller than that.
  const std::filesystem::space_info disk = std::filesystem::space(scratch.path());
  const uint64_t nearly_all = disk.available - std::min<uint64_t>(disk.available / 64, kMebibyte);
  EXPECT_THAT(Outcome(budget.Spend(nearly_all)), testing::HasSubstr("kept for checkpoints"));
}

}  // namespace
}  // namespace posewire::test
