// What a packed clip leaves out, and how its frames are found.
#include "core/runtime/clip/timeline.h"
#include "tests/support/stage.h"

namespace posewire::test {
namespace {

std::string GraphOfClip(const std::string& clip) {
  return Fill("{output: n, nodes: {id: n, clip: {name: $0}}}", {clip});
}

TEST(ClipPacking, OnlyBonesThatMoveHaveKeys) {
  v1::Rig rig = TestRig();
  AddClip(rig, "reach", 1);
  AddPositions(rig, "hand", {0, 1}, {{0, 0, 0}, {0.5, 0, 0}});
  AddPositions(rig, "spine", {0, 1}, {{0, 0.3, 0}, {0, 0.3, 0}});
  Stage stage(GraphOfClip("reach"), rig);
  // Three numbers of 16 bits, rounded up to whole words.
  EXPECT_EQ(stage.session().graph()->poses.clips[0].frame_bytes, 8);
}

TEST(ClipPacking, ClipsShareTheValuesOfTheirStillBones) {
  v1::Rig rig = TestRig();
  for (const char* name : {"first", "second"}) AddClip(rig, name, 1);
  Stage one(GraphOfClip("first"), rig);
  Stage both(R"({output: mix, nodes: [{id: a, clip: {name: first}}, {id: b, clip: {name: second}},
      {id: mix, select: {by: 0, inputs: [a, b]}}]})",
             rig);
  EXPECT_EQ(both.session().graph()->poses.clip_constants.size(),
            one.session().graph()->poses.clip_constants.size());
}

TEST(ClipPacking, EvenFramesAreFoundExactlyWithoutTables) {
  for (const Time period : {Time{1}, Time{49}, kSecond / 30, kSecond / 24 + 1}) {
    std::vector<Time> times;
    for (Time frame = 0; frame <= 100'000; ++frame) times.push_back(frame * period);
    const Timeline timeline(times);
    EXPECT_EQ(timeline.MemoryBytes(), 0);
    EXPECT_EQ(timeline.size(), times.size());
    for (uint32_t frame = 0; frame + 1 < times.size(); ++frame) {
      ASSERT_EQ(timeline.Locate(times[frame]).frame, frame);
      ASSERT_EQ(timeline.Locate(times[frame]).share, 0);
      ASSERT_EQ(timeline.Locate(times[frame + 1] - 1).frame, frame);
    }
    EXPECT_EQ(timeline.Locate(times.back()).frame, times.size() - 2);
    EXPECT_EQ(timeline.Locate(times.back()).share, 1);
  }
}

}  // namespace
}  // namespace posewire::test
