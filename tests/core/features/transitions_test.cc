// Easing, inertial transitions, state events, and what expressions can read.

#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// $0 is the transition's other fields, and $1 the clip of the second state.
constexpr char kMachine[] =
    R"({parameters: {name: go, trigger: {}}, output: m, nodes: {id: m, state_machine: {
    states: [{name: first, output: x, nodes: {id: x, clip: {name: a, rate: 2, loop: false}}},
             {name: second, output: y, nodes: {id: y, clip: {name: $1}}}],
    transitions: {from: first, to: second, $0}}}})";

TEST(Easing, ShapesTheFade) {
  for (const auto& [easing, weight] : {std::pair{"linear", 0.25},
                                       {"ease_in", 0.0625},
                                       {"ease_out", 0.4375},
                                       {"ease_in_out", 0.15625}}) {
    Stage stage(Fill(kMachine, {std::string("duration: 1, easing: ") + easing, "b"}));
    stage.Step(0.25);
    EXPECT_THAT(stage.Weight("b"), IsAbout(weight)) << easing;
  }
}

TEST(Inertia, FollowsTheCubicFromTheOldPoseAndVelocityWithOnlyTheTargetSampled) {
  Stage stage(Fill(kMachine, {"when: go, duration: 0.5, inertial: true", "b"}));
  stage.Step(0.5);  // The dial stands at height 1, and rises by 2 a second.
  stage.Step(0, "{set: {go: true}}");
  EXPECT_THAT(stage.Model("dial_a").position, IsNear({1, 1, 0}));
  EXPECT_THAT(stage.Model("dial_b").position, IsNear({0, 0, 0}));
  EXPECT_EQ(stage.SampleCount("a"), 0);
  stage.Step(0.25);
  EXPECT_THAT(stage.Model("dial_a").position, IsNear({0.5, 0.5 + 2 * 0.5 * 0.125, 0}, 2e-3));
  stage.Step(0.25);
  EXPECT_THAT(stage.Model("dial_a").position, IsNear({0, 0, 0}));
  EXPECT_THAT(stage.Inspect().recipe(), testing::SizeIs(1));
}

TEST(Inertia, KeepsRotationAndItsSpeedContinuousThroughAnInterruption) {
  Stage stage(R"({parameters: {name: go, trigger: {}}, output: m, nodes: {id: m, state_machine: {
      states: [{name: waving, output: x, nodes: {id: x, clip: {name: wave}}},
               {name: twisted, output: y, nodes: {id: y, clip: {name: twist}}}],
      transitions: [{from: waving, to: twisted, when: go, duration: 0.4, inertial: true},
                    {from: twisted, to: waving, when: go, duration: 0.4, inertial: true}]}}})");
  constexpr double kDt = 1.0 / 2000;
  for (const double wait : {0.5, 0.2}) {
    stage.Step(wait);
    const Quat before = stage.Local("arm").rotation;
    stage.Step(kDt);
    const Quat at_switch = stage.Local("arm").rotation;
    stage.Step(kDt, "{set: {go: true}}");
    const Quat spin = at_switch * Inverse(before);
    ASSERT_GT(DegreesBetween(spin, {}), 0.04);
    EXPECT_THAT(stage.Local("arm").rotation,
                IsRotation(spin * at_switch, DegreesBetween(spin, {}) / 10));
  }
}

// A trigger takes it from the clip $0 to the clip $1, with an inertial blend of 1 s.
constexpr char kInertial[] =
    R"({parameters: {name: go, trigger: {}}, output: m, clips: {name: walk, root_motion: {bone: root}},
    nodes: {id: m, state_machine: {
    states: [{name: first, output: x, nodes: {id: x, clip: {name: $0}}},
             {name: second, output: y, nodes: {id: y, clip: {name: $1}}}],
    transitions: {from: first, to: second, when: go, duration: 1, inertial: true}}}})";

// In `kick` and `stamp`, dial_a goes between the heights 0 and 0.9 in 0.05 s, and the thigh between
// 0 and 80 degrees. `kick` starts at the bottom, and `stamp` at the top.
v1::Rig WithFastClips() {
  v1::Rig rig = TestRig();
  const Vec3 top{0, 0.9, 0};
  const Quat raised = Turn(kX, 80);
  AddClip(rig, "kick", 0.1);
  AddPositions(rig, "dial_a", {0, 0.05, 0.1}, {{}, top, {}});
  AddRotations(rig, "thigh", {0, 0.05, 0.1}, {{}, raised, {}});
  AddClip(rig, "stamp", 0.1);
  AddPositions(rig, "dial_a", {0, 0.05, 0.1}, {top, {}, top});
  AddRotations(rig, "thigh", {0, 0.05, 0.1}, {raised, {}, raised});
  return rig;
}

TEST(Inertia, StaysBetweenTheTwoClipsButForTheOldOnesBoundedFollowThrough) {
  for (const std::string source : {"rest", "kick", "stamp"}) {
    for (const char* target : {"kick", "stamp", "rest"}) {
      Stage stage(Fill(kInertial, {source, target}), WithFastClips());
      stage.Step(0.049);
      const double slack = source == "rest" ? 1e-3 : 1;
      for (int tick = 0; tick < 200; ++tick) {
        stage.Step(1.0 / 200, "{set: {go: true}}");
        ASSERT_THAT(stage.Model("dial_a").position.y, IsAbout(0.45, 0.45 + 0.045 * slack));
        ASSERT_THAT(stage.Local("thigh").rotation, IsRotation(Turn(kX, 40), 40 + 10 * slack));
      }
    }
  }
}

TEST(Inertia, KeepsAFastPosesVelocityAtTheSwitch) {
  Stage stage(Fill(kInertial, {"kick", "rest"}), WithFastClips());
  stage.Step(0.025);
  stage.Step(1e-4, "{set: {go: true}}");
  EXPECT_THAT(stage.Model("dial_a").position.y, IsAbout(0.45 + 18e-4, 1e-4));
}

TEST(Inertia, LeavesTheTargetsRootMotionWhole) {
  Stage stage(Fill(kInertial, {"rest", "walk"}));
  stage.Step(0.5);
  stage.Step(0.001, "{set: {go: true}}");
  EXPECT_THAT(stage.RootMotion().position, IsNear({0, 0, 0.002}, 1e-6));
  stage.Step(0.25);
  EXPECT_THAT(stage.RootMotion().position, IsNear({0, 0, 0.5}));
}

TEST(Inertia, DoesNotDependOnTheTickRate) {
  const auto height = [](int rate) {
    Stage stage(Fill(kMachine, {"when: go, duration: 0.5, inertial: true", "a"}));
    stage.Steps(rate / 2, 1.0 / rate);
    stage.Step(1.0 / rate, "{set: {go: true}}");
    stage.Steps(rate / 4 - 1, 1.0 / rate);
    return stage.Model("dial_a").position.y;
  };
  EXPECT_EQ(height(20), height(128));
}

TEST(Inertia, AClipThatHoldsItsLastPoseHasNoVelocity) {
  Stage stage(
      Fill(kMachine, {"when: go, duration: 0.6, inertial: true", "a, loop: false, start_time: 4"}));
  stage.Step(5);
  stage.Step(0.2, "{set: {go: true}}");
  EXPECT_THAT(stage.Model("dial_a").position, IsNear({1, 4, 0}));
}

TEST(Inertia, AMachineThatHasJustRestartedBlendsFromItsInitialState) {
  Stage stage(
      R"({parameters: {name: go, trigger: {}}, output: outer, nodes: {id: outer, state_machine: {
      states: [{name: ground, output: inner, nodes: {id: inner, state_machine: {
                  states: [{name: idle, output: x, nodes: {id: x, clip: {name: a}}},
                           {name: run, output: y, nodes: {id: y, clip: {name: b}}}],
                  transitions: {from: idle, to: run, duration: 0.5, inertial: true}}}},
               {name: air, output: z, nodes: {id: z, clip: {name: c}}}],
      transitions: [{from: ground, to: air, when: go}, {from: air, to: ground, when: go}]}}})");
  stage.Step(1);
  stage.Step(1, "{set: {go: true}}");
  stage.Step(0, "{set: {go: true}}");
  EXPECT_THAT(stage.Model("dial_a").position, IsNear({1, 0, 0}));
}

TEST(Inertia, ReusesCapturesBesideThoseThatAreKept) {
  Stage stage(R"({output: m, nodes: [{id: kept, pose_snapshot: {name: s}}, {id: m, state_machine: {
      states: {name: only, output: x, nodes: {id: x, clip: {name: a}}},
      transitions: {from: only, to: only, when: "state_time() > 9", duration: 0.5, inertial: true}}}]})");
  for (int id = 1; id <= 100; ++id) {
    stage.Step(0.1,
               Fill("{character: $0, spawn: {}}, {character: $0, take_pose_snapshot: {name: s}}",
                    {std::to_string(id)}));
  }
  stage.Steps(200, 0.1);
  const size_t warm = stage.session().MemoryBytes();
  stage.Steps(1000, 0.1);
  EXPECT_LE(stage.session().MemoryBytes(), warm * 11 / 10);
}

TEST(StateTime, CountsFromEntryAndIsReadAsOfTheStepsStart) {
  Stage stage(Fill(kMachine, {"when: 'state_time() >= 0.5'", "b"}));
  stage.Steps(2, 0.25);
  EXPECT_THAT(stage.Weight("a"), IsAbout(1));
  stage.Step(0.25);
  EXPECT_THAT(stage.Weight("b"), IsAbout(1));
}

TEST(TimeRemaining, IsInRealSecondsAtTheClipsRate) {
  Stage stage(Fill(kMachine, {"when: 'time_remaining() <= 0.5'", "b"}));
  stage.Steps(3, 0.5);  // 3 s of 4, at twice the speed.
  EXPECT_THAT(stage.Weight("a"), IsAbout(1));
  stage.Step(0.5);
  EXPECT_THAT(stage.Weight("b"), IsAbout(1));
}

TEST(Probes, NameNodesFromOutsideAMachineAndRefuseWhatTheyCannotFind) {
  const std::string graph = R"({variables: {name: v, expression: "$0"}, output: top, nodes: [
      {id: m, state_machine: {states: [{name: s, output: x, nodes: {id: x, clip: {name: a}}}]}},
      {id: b, clip: {name: b}}, {id: top, blend: {a: m, b: b, weight: v}}]})";
  Stage stage(Fill(graph, {"in_state('m', 's') * (state_time('m') + dt()) / time_remaining('x')"}));
  stage.Steps(2, 0.5);
  EXPECT_THAT(stage.Weight("b"), IsAbout(1 / 3.5));
  EXPECT_THAT(CompileErrors(Fill(graph, {"state_time()"})), HasSubstr("needs a node's id outside"));
  EXPECT_THAT(CompileErrors(Fill(graph, {"in_state('m', 't')"})), HasSubstr(R"(no state "t")"));
  EXPECT_THAT(CompileErrors(Fill(graph, {"state_time('b')"})), HasSubstr(R"("b" is a clip)"));
  EXPECT_THAT(CompileErrors(Fill(graph, {"curve('lift')"})), HasSubstr(R"(no curve "lift")"));
}

TEST(StateEvents, EveryEntryGetsOneExitAtAnyDepth) {
  Stage stage(
      R"({parameters: {name: go, trigger: {}}, output: outer, nodes: {id: outer, state_machine: {
      states: [{name: alive, output: inner, nodes: {id: inner, state_machine: {
                  states: {name: idle, output: x, nodes: {id: x, clip: {name: a}}}}}},
               {name: dead, output: y, nodes: {id: y, clip: {name: b}}}],
      transitions: {from: alive, to: dead, when: go, duration: 1}}}})");
  stage.Step(0.1);
  EXPECT_THAT(stage.Events(), ElementsAre("state_entered alive", "state_entered idle"));
  stage.Step(0.1);
  EXPECT_THAT(stage.Events(), IsEmpty());
  stage.Step(0.1, "{set: {go: true}}");
  EXPECT_THAT(stage.Events(),
              ElementsAre("state_exited alive", "state_entered dead", "state_exited idle"));
  stage.Step(0.1, "{despawn: {}}");
  EXPECT_THAT(stage.Events(), ElementsAre("state_exited dead"));
}

constexpr char kSmoothed[] =
    R"({parameters: {name: w, float: 0, smoothing: {$0}}, output: mix, nodes: [
    {id: a, clip: {name: a}}, {id: b, clip: {name: b}}, {id: mix, blend: {a: a, b: b, weight: w}}]})";

TEST(Smoothing, HalvesTheGapInEachHalfLifeAtAnyTickRate) {
  for (const int steps : {1, 10}) {
    Stage stage(Fill(kSmoothed, {"half_life: 0.25"}));
    stage.Step(0);
    stage.Step(0, "{set: {w: 1}}");
    stage.Steps(steps, 0.5 / steps);
    EXPECT_THAT(stage.Weight("b"), IsAbout(0.75));
  }
}

TEST(Smoothing, KeepsToItsMaximumSpeedAndArrives) {
  Stage stage(Fill(kSmoothed, {"max_speed: 2"}));
  stage.Step(0);
  stage.Step(0.125, "{set: {w: 0.6}}");
  EXPECT_THAT(stage.Weight("b"), IsAbout(0.25));
  stage.Step(1);
  EXPECT_THAT(stage.Weight("b"), IsAbout(0.6));
}

TEST(Smoothing, ACharacterSpawnsAtTheValueThatItIsGiven) {
  Stage stage(Fill(kSmoothed, {"half_life: 10"}));
  stage.Step(0.1, "{set: {w: 1}}");
  EXPECT_THAT(stage.Weight("b"), IsAbout(1));
}

TEST(PoseSnapshots, EachOfAStepsTakesSeesTheLastTick) {
  Stage stage(
      R"({output: mix, nodes: [{id: a, clip: {name: a}}, {id: kept, pose_snapshot: {name: s}},
      {id: mix, blend: {a: a, b: kept, weight: 0.5}}]})");
  stage.Step(0.1);
  stage.Step(0, "{take_pose_snapshot: {name: s}}, {take_pose_snapshot: {name: s}}");
  EXPECT_THAT(stage.Weight("a"), IsAbout(0.75));
}

}  // namespace
}  // namespace posewire::test
