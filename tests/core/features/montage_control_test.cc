// A montage's start time, changes of rate, several clips, kinds of fade and whole root motion.

#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string GraphWith(const std::string& montage) {
  return Fill(R"(
    clips:
      - {name: one, notifies: [{name: early, time: 0.1}, {name: cut, time: 0.2, duration: 0.8}]}
      - {name: two, notifies: {name: second, time: 0}}
      - {name: walk, root_motion: {bone: root}}
      - {name: strafe, root_motion: {bone: root}}
    montages: {name: m, slot: action, $0}
    nodes: [{id: under, clip: {name: a}}, {id: action, slot: {source: under}}]
    output: action)",
              {montage});
}

TEST(MontageStartTime, SkipsWhatLiesBeforeAndStillFadesIn) {
  Stage stage(GraphWith("clip: one, blend_in: 0.2"));
  stage.Step(0.1, "{play_montage: {name: m, start_time: 0.3}}");
  EXPECT_THAT(stage.Time("one"), IsAbout(0.4));
  EXPECT_THAT(stage.Weight("one"), IsAbout(0.5));
  EXPECT_THAT(stage.Notifies(), ElementsAre("begin cut"));
}

TEST(MontageStartTime, CountsFromTheSectionAndMayNotPassTheClip) {
  Stage stage(
      GraphWith("clip: two, sections: [{name: x}, {name: y, time: 0.5}, {name: z, time: 1}]"));
  stage.Step(0, "{play_montage: {name: m, section: y, start_time: 0.75}}");
  EXPECT_THAT(stage.Time("two"), IsAbout(1.25));
  EXPECT_EQ(stage.Inspect().montages(0).section(), "z");
  const v1::StepResponse reply =
      stage.Send("{commands: {character: 1, play_montage: {name: m, start_time: 2.1}}}").value();
  ASSERT_EQ(reply.command_errors_size(), 1);
  EXPECT_THAT(reply.command_errors(0).field(), HasSubstr("start_time"));
  EXPECT_THAT(reply.events(), IsEmpty());
}

TEST(MontageRate, ZeroHoldsTheClipAndItsFadeOut) {
  Stage stage(GraphWith("clip: one, blend_out: 0.4, rate: 2"));
  stage.Step(0.4, "{play_montage: {name: m}}");
  ASSERT_THAT(stage.Weight("one"), IsAbout(0.25));
  stage.Step(5, "{set_montage_rate: {name: m, rate: 0}}");
  EXPECT_THAT(stage.Time("one"), IsAbout(0.8));
  EXPECT_THAT(stage.Weight("one"), IsAbout(0.25));
  EXPECT_THAT(stage.Events(), IsEmpty());

  stage = stage.Restore(stage.session().Save()).value();
  stage.Step(0.1, "{set_montage_rate: {name: m, rate: 0.5}}");
  EXPECT_THAT(stage.Time("one"), IsAbout(0.9, 0.01));
  EXPECT_THAT(stage.Weight("one"), IsAbout(0.125));
  stage.Step(0.1);
  EXPECT_THAT(stage.Events(), ElementsAre("end cut", "montage_finished m"));
}

TEST(MontageClips, SectionsPlayTheirOwnAndCloseTheWindowsOfTheLast) {
  Stage stage(
      GraphWith("sections: [{name: x, clip: one}, {name: y, clip: two}, "
                "{name: z, time: 1.5, next: x}]"));
  stage.Step(0.5, "{play_montage: {name: m}}");
  stage.Step(0.75);
  EXPECT_THAT(stage.Notifies(), ElementsAre("end cut", "second"));
  EXPECT_THAT(stage.Weight("two"), IsAbout(1));
  EXPECT_THAT(stage.Time("two"), IsAbout(0.25));
  stage.Step(2);
  EXPECT_THAT(stage.Time("one"), IsAbout(0.25));
  EXPECT_THAT(stage.Notifies(), ElementsAre("early", "begin cut"));
}

TEST(MontageClips, TravelAddsUpAcrossThem) {
  Stage stage(GraphWith("clip: walk, sections: [{name: x}, {name: y, clip: strafe}]"));
  stage.Step(1.5, "{play_montage: {name: m}}");
  EXPECT_THAT(stage.RootMotion().position, IsNear({0.5, 0, 2}));
  EXPECT_THAT(
      CompileErrors(GraphWith("clip: one, sections: [{name: x}, {name: y, clip: two, time: 1}]")),
      HasSubstr("sections[1].time: a section with a `clip` must start at 0"));
}

TEST(MontageFades, EasingShapesBothEnds) {
  Stage stage(GraphWith("clip: one, blend_in: 0.4, blend_out: 0.4, easing: ease_in"));
  stage.Step(0.1, "{play_montage: {name: m}}");
  EXPECT_THAT(stage.Weight("one"), IsAbout(1.0 / 16));
  stage.Step(0.6);
  EXPECT_THAT(stage.Weight("one"), IsAbout(15.0 / 16));
}

TEST(MontageFades, AnInertialEntryLeavesTheOldPoseSmoothlyAndKeepsItsTravel) {
  Stage stage(GraphWith("clip: walk, blend_in: 0.4, inertial: true"));
  stage.Step(1);
  stage.Step(0.001, "{play_montage: {name: m}}");
  EXPECT_THAT(stage.Weight("a"), IsAbout(1));
  EXPECT_THAT(stage.Time("a"), IsAbout(1.001, 2e-4));
  stage.Step(0.199);
  EXPECT_THAT(stage.Weight("a"), IsAbout(0.5));
  EXPECT_EQ(stage.SampleCount("a"), 0);
  EXPECT_THAT(stage.RootMotion().position, IsNear({0, 0, 0.398}));
  stage.Step(0.2);
  EXPECT_THAT(stage.Weight("a"), IsAbout(0));
}

TEST(MontageRootMotion, IsWholeOnRequestAtAnyTickRate) {
  for (const double dt : {1 / 128.0, 0.05, 0.3, 2.0}) {
    Stage stage(GraphWith("clip: walk, blend_in: 0.2, blend_out: 0.3, full_root_motion: true"));
    stage.Step(0, "{spawn: {apply_root_motion: true}}, {play_montage: {name: m}}");
    stage.Steps(static_cast<int>(2 / dt), dt);
    EXPECT_THAT(stage.World("root").position, IsNear({0, 0, 2}, 1e-5)) << dt;
  }
}

TEST(SwapBlend, TheOldPoseGivesWayOverItsTime) {
  Stage stage("{nodes: {id: n, clip: {name: a}}, output: n}");
  stage.AddGraph("other", "{nodes: {id: m, clip: {name: b}}, output: m}");
  stage.Step(1);
  stage.Step(0.1, "{swap_graph: {graph: other, blend_time: 0.4}}");
  EXPECT_THAT(stage.Weight("b"), IsAbout(0.15625));
  // A second swap starts from what was showing.
  stage.Step(0, "{swap_graph: {graph: main, blend_time: 0.4}}");
  EXPECT_THAT(stage.Weight("b"), IsAbout(0.15625));
  stage.Step(0.4);
  EXPECT_THAT(stage.Weight("a"), IsAbout(1));
  EXPECT_THAT(stage.Inspect().recipe(), Contains(HasSubstr("sample")).Times(1));
  EXPECT_EQ(stage.Inspect().recipe_size(), 1);
}

TEST(MaskRules, FadeOverTheirBlendTime) {
  Stage stage(R"(
    montages: {name: m, slot: action, clip: one}
    nodes:
      - {id: under, clip: {name: a}}
      - {id: over, clip: {name: b}}
      - {id: action, slot: {source: under}}
      - id: layers
        multi_blend_per_bone:
          source: action
          masks: {input: over, branches: {bone: dial_b}, rules: {first: {node: action}},
                  rules_blend_time: 0.4}
    output: layers)");
  stage.Step(0.1);
  EXPECT_THAT(stage.Weight("b"), IsAbout(0));
  stage.Step(0.1, "{play_montage: {name: m}}");
  EXPECT_THAT(stage.Weight("b"), IsAbout(0.25));
  stage.Step(0.2);
  stage.Step(0.1, "{stop_montage: {name: m}}");
  EXPECT_THAT(stage.Weight("b"), IsAbout(0.5));
  stage.Step(0.2);
  EXPECT_EQ(stage.SampleCount("b"), 0);
}

}  // namespace
}  // namespace posewire::test
