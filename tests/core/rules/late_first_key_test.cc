// Clips whose keys all begin after 0, as Blender's do.
#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// In `late`, from 0.25 s to 1.25 s, the root travels 2 m and dial_a shows the time.
v1::Rig WithLateClip() {
  v1::Rig rig = TestRig();
  AddClip(rig, "late", 1.25);
  AddPositions(rig, "root", {0.25, 1.25}, {{}, {0, 0, 2}});
  AddPositions(rig, "dial_a", {0.25, 1.25}, {{1, 0.25, 0}, {1, 1.25, 0}});
  return rig;
}

Stage PlayingLate(const std::string& clip_fields, const std::string& notes = "") {
  return Stage(Fill(R"yaml({parameters: {name: speed, float: 1}, output: play,
      variables: {name: left, expression: "time_remaining('play')"},
      clips: {name: late, root_motion: {bone: root}, $1},
      nodes: {id: play, clip: {name: late, rate: speed, $0}}})yaml",
                    {clip_fields, notes}),
               WithLateClip());
}

TEST(LateFirstKey, ALoopStartsAtItAndWrapsToItInBothDirections) {
  Stage stage = PlayingLate("");
  for (const double time : {0.55, 0.85, 1.15, 0.45}) {
    stage.Step(0.3);
    EXPECT_THAT(stage.Time("a"), IsAbout(time));
    EXPECT_THAT(stage.RootMotion().position, IsNear({0, 0, 0.6}));
  }
  stage.Step(2.3, "{set: {speed: -1}}");
  EXPECT_THAT(stage.Time("a"), IsAbout(1.15));
  EXPECT_THAT(stage.RootMotion().position, IsNear({0, 0, -4.6}));
  stage.Step(0);
  EXPECT_EQ(stage.Inspect().values(1).value(), "0.9");
}

TEST(LateFirstKey, AClipThatDoesNotLoopKeepsItsFilesTimes) {
  Stage stage = PlayingLate("loop: false");
  stage.Step(0.5);
  EXPECT_THAT(stage.Time("a"), IsAbout(0.5));
}

TEST(LateFirstKey, AStartTimeIsTheFilesAndCountsAsOnItIfEarlier) {
  for (const auto& [start, time] :
       {std::pair{"0.1", 0.25}, {"0.5", 0.5}, {"1.5", 0.5}, {"-0.25", 1.0}}) {
    Stage stage = PlayingLate(Fill("start_time: $0", {start}));
    stage.Step(0);
    EXPECT_THAT(stage.Time("a"), IsAbout(time)) << start;
  }
}

TEST(LateFirstKey, ACutThatStartsBeforeItLoopsFromIt) {
  Stage stage = PlayingLate("", "start: 0.125, end: 0.75");
  stage.Step(0.625);
  EXPECT_THAT(stage.Time("a"), IsAbout(0.375));
}

TEST(LateFirstKey, NotifiesKeepTheirTimesAndEarlierOnesAreOnIt) {
  Stage stage = PlayingLate("", R"(notifies: [{name: zero, time: 0}, {name: half, time: 0.5},
      {name: brief, time: 0.1, duration: 0.1}])");
  for (const double dt : {0.2, 0.95}) {
    stage.Step(dt);
    EXPECT_THAT(stage.Notifies(), ElementsAre("zero", "begin brief", "end brief"));
    stage.Step(0.05);
    EXPECT_THAT(stage.Notifies(), ElementsAre("half"));
  }
}

TEST(LateFirstKey, KeepsInStepWithAClipThatStartsAtZero) {
  Stage stage(
      R"({output: gait, nodes: {id: gait, blend_space: {x: 0.5, samples: [{clip: late}, {clip: one, x: 1}]}},
      clips: [{name: late, markers: [{name: l, time: 0}, {name: r, time: 0.75}]},
              {name: one, markers: [{name: l, time: 0}, {name: r, time: 0.5}]}]})",
      WithLateClip());
  stage.Steps(9, 0.3);
  EXPECT_THAT(stage.Time("one"), IsAbout(0.7));
  EXPECT_THAT(stage.Time("a"), IsAbout(0.95));
}

TEST(LateFirstKey, AMontageThatLoopsGoesBackToIt) {
  Stage stage(R"({clips: {name: late, root_motion: {bone: root}, notifies: {name: zero, time: 0}},
      montages: {name: m, slot: slot, clip: late, sections: {name: all, next: all}},
      nodes: [{id: under, clip: {name: rest}}, {id: slot, slot: {source: under}}], output: slot})",
              WithLateClip());
  stage.Step(1.2, "{play_montage: {name: m}}");
  stage.Step(0.1);
  EXPECT_THAT(stage.Time("a"), IsAbout(0.3));
  EXPECT_THAT(stage.RootMotion().position, IsNear({0, 0, 0.2}));
  EXPECT_THAT(stage.Notifies(), ElementsAre("zero"));
  stage.Step(0.1);
  EXPECT_THAT(stage.Notifies(), IsEmpty());
}

TEST(LateFirstKey, AnAdditiveReferenceIsStretchedFromFirstKeyToFirstKey) {
  v1::Rig rig = WithLateClip();
  AddClip(rig, "slow", 2.25);
  AddPositions(rig, "dial_a", {0.25, 2.25}, {{1, 0.25, 0}, {1, 1.25, 0}});
  Stage stage(R"({clips: {name: late, additive: {clip: slow}}, output: sum, nodes: [
      {id: under, clip: {name: rest}}, {id: layer, clip: {name: late}},
      {id: sum, additive: {source: under, layer: layer}}]})",
              rig);
  stage.Step(0.25);
  EXPECT_THAT(stage.Local("dial_a").position, IsNear({}));
}

TEST(LateFirstKey, AMeleeSweepFollowsTheLoopThroughItsWrap) {
  // The blade jumps from 2 m back to 0 as the loop wraps, and must be at 0.1 m by 1.05 s.
  Stage stage(R"({nodes: {id: play, clip: {name: late}}, output: play,
      sockets: {name: blade, bone: root}, hitboxes: {name: h, bone: root, sphere: {radius: 0.01}}})",
              WithLateClip());
  stage.AddGraph("post", R"({nodes: {id: play, clip: {name: rest}}, output: play,
      hitboxes: {name: h, bone: root, sphere: {center: [0, 0, 0.11], radius: 0.01}}})");
  stage.Step(0.9, "{spawn: {}}, {character: 2, spawn: {graph: post}}");
  stage.Step(0.2);
  const v1::QueryResult result =
      stage.Ask("{melee_sweep: {character: 1, socket: blade, from_tick: 1.55}}");
  ASSERT_EQ(result.melee_sweep().hits_size(), 1);
  EXPECT_THAT(result.melee_sweep().hits(0).tick(), IsAbout(1.75));
}

}  // namespace
}  // namespace posewire::test
