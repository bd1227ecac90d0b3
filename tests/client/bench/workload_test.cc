#include "client/bench/workload.h"

#include <set>

#include "client/bench/crowd.h"
#include "tests/support/stage.h"

namespace posewire::bench {
namespace {

using testing::Contains;
using testing::HasSubstr;

std::unique_ptr<Crowd> StartCrowd(const v1::Rig& rig, WorkloadKind kind) {
  return Crowd::Start(rig, MakeWorkload(rig, kind).value(), 20).value();
}

TEST(Workload, LayeredSamplesFiveClipsAtPhasesOfTheirOwnEvenFromOne) {
  v1::Rig rig = test::TestRig();
  rig.mutable_clips()->DeleteSubrange(1, rig.clips_size() - 1);
  const std::unique_ptr<Crowd> crowd = StartCrowd(rig, WorkloadKind::kLayered);
  std::set<std::string> times;
  for (const uint64_t id : crowd->session().character_ids()) {
    const v1::Inspection inspection = crowd->session().Inspect(id).value();
    EXPECT_EQ(inspection.recipe_size(), 9);
    for (const std::string& line : inspection.recipe()) {
      if (line.find("sample") != std::string::npos) times.insert(line.substr(line.rfind(" at ")));
    }
  }
  EXPECT_EQ(times.size(), 5 * 20);
}

TEST(Workload, EachKindAsksForWhatItsNameSays) {
  const v1::Rig rig = test::TestRig();
  for (const WorkloadKind kind :
       {WorkloadKind::kClip, WorkloadKind::kLayered, WorkloadKind::kRewind}) {
    EXPECT_EQ(StartCrowd(rig, kind)->reply().results(0).packed_poses().batches(0).data().size(),
              20 * rig.bones_size() * 10 * sizeof(float));
  }
  EXPECT_EQ(StartCrowd(rig, WorkloadKind::kUpdate)->reply().results_size(), 0);
  EXPECT_THAT(StartCrowd(rig, WorkloadKind::kInertial)->session().Inspect(1).value().recipe(),
              Contains(HasSubstr("offset")));
}

TEST(Workload, RewindVisitsTheWholeWindowAndNeverThePresent) {
  const Workload workload = MakeWorkload(test::TestRig(), WorkloadKind::kRewind).value();
  v1::StepRequest request = workload.Tick(1);
  std::set<double> ages;
  for (uint64_t tick = 100; tick < 1100; ++tick) {
    workload.Vary(tick, tick - 61, request);
    ages.insert(static_cast<double>(tick) - request.queries(0).packed_poses().tick());
  }
  EXPECT_EQ(ages.size(), 60);
  EXPECT_EQ(*ages.begin(), 1);
  EXPECT_EQ(*ages.rbegin(), 60);
}

TEST(Workload, NeedsAClipThatLasts) {
  v1::Rig rig = test::TestRig();
  rig.clear_clips();
  EXPECT_THAT(MakeWorkload(rig, WorkloadKind::kClip).status().ToString(),
              HasSubstr("needs a clip"));
}

}  // namespace
}  // namespace posewire::bench
