// Transitions, fades and restarts.
#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// The states `a`, `b`, `c` and `one` play the clips of those names, the last without looping. The
// machine is under the slot `action`, and has weight only while `show` holds.
std::string Machine(const std::string& transitions) {
  return Fill(R"(
    parameters: [{name: to, int: 0}, {name: go, trigger: {}}, {name: show, bool: true}]
    clips:
      - {name: one, notifies: [{name: start, time: 0}, {name: late, time: 0.75}]}
      - {name: two, notifies: [{name: swing, time: 0.125, duration: 1}, {name: blow, time: 0.5}]}
    montages: {name: cover, slot: action, clip: two}
    nodes:
      - id: machine
        state_machine:
          states:
            - {name: a, nodes: {id: in_a, clip: {name: a}}, output: in_a}
            - {name: b, nodes: {id: in_b, clip: {name: b, start_time: 1}}, output: in_b}
            - {name: c, nodes: {id: in_c, clip: {name: c}}, output: in_c}
            - {name: one, nodes: {id: in_one, clip: {name: one, loop: false}}, output: in_one}
          transitions: [$0]
      - {id: action, slot: {source: machine}}
      - {id: nothing, clip: {name: rest}}
      - {id: top, blend: {a: nothing, b: action, weight: show}}
    output: top)",
              {transitions});
}

// Any state fades in over a second when `to` is its index.
std::string FreeMachine(const std::string& more = "") {
  return Machine(Fill(R"(
            {from: "*", to: a, when: to == 0, duration: 1 $0},
            {from: "*", to: b, when: to == 1, duration: 1 $0},
            {from: "*", to: c, when: to == 2, duration: 1 $0},
            {from: "*", to: one, when: to == 3, duration: 1 $0})",
                      {more}));
}

TEST(StateMachine, StartsInItsFirstStateAndAStarDoesNotLeaveTheTarget) {
  Stage stage(FreeMachine());
  stage.Steps(3, 0.25);
  EXPECT_THAT(stage.Weight("a"), IsAbout(1));
  EXPECT_THAT(stage.Time("a"), IsAbout(0.75));
}

TEST(StateMachine, TakesOneTransitionAStepWhichByDefaultAlwaysHoldsAndIsInstant) {
  Stage stage(Machine("{from: a, to: b}, {from: b, to: c}"));
  stage.Step(0.25);
  EXPECT_THAT(stage.Weight("b"), IsAbout(1));
  EXPECT_EQ(stage.SampleCount("a"), 0);
  stage.Step(0);
  EXPECT_THAT(stage.Weight("c"), IsAbout(1));
}

TEST(StateMachine, TakesTheFirstThatLeavesTheCurrentStateAndHolds) {
  Stage stage(Machine(
      "{from: b, to: one}, {from: a, to: one, when: go}, {from: [b, a], to: c}, {from: a, to: b}"));
  stage.Step(0.25);
  EXPECT_THAT(stage.Weight("c"), IsAbout(1));
}

TEST(StateMachine, ATargetFadesInLinearlyWhileTheSourceKeepsPlaying) {
  Stage stage(FreeMachine());
  stage.Step(0.5);
  stage.Step(0.25, "{set: {to: 1}}");
  EXPECT_THAT(stage.Weight("b"), IsAbout(0.25));
  EXPECT_THAT(stage.Time("b"), IsAbout(1.25));
  EXPECT_THAT(stage.Time("a"), IsAbout(0.75));
  stage.Step(0.75);
  EXPECT_THAT(stage.Weight("b"), IsAbout(1));
  EXPECT_EQ(stage.SampleCount("a"), 0);
}

TEST(StateMachine, ATargetThatIsNoLongerShowingRestarts) {
  Stage stage(FreeMachine(", restart: false"));
  stage.Step(0.5);
  stage.Step(1, "{set: {to: 1}}");
  stage.Step(0.25, "{set: {to: 0}}");
  EXPECT_THAT(stage.Time("a"), IsAbout(0.25));
}

TEST(StateMachine, AfterAnInterruptionBothFadesRun) {
  Stage stage(FreeMachine());
  stage.Step(0.25, "{set: {to: 1}}");
  stage.Step(0.5, "{set: {to: 2}}");
  EXPECT_THAT(stage.Weight("a"), IsAbout(0.25 * 0.5));
  EXPECT_THAT(stage.Weight("b"), IsAbout(0.75 * 0.5));
  EXPECT_THAT(stage.Weight("c"), IsAbout(0.5));
}

TEST(StateMachine, ATargetStillShowingKeepsItsClockAndFadesFromItsPresentWeight) {
  Stage stage(FreeMachine());
  stage.Step(0.5);
  stage.Step(0.75, "{set: {to: 1}}");
  stage.Step(0.5, "{set: {to: 0}}");
  EXPECT_THAT(stage.Weight("a"), IsAbout(0.25 + 0.75 * 0.5));
  EXPECT_THAT(stage.Time("a"), IsAbout(1.75));
}

TEST(StateMachine, TheOtherStatesKeepTheirProportionsMeanwhile) {
  Stage stage(FreeMachine());
  stage.Step(0.25, "{set: {to: 1}}");
  stage.Step(0.25, "{set: {to: 2}}");  // a, b and c weigh 0.375, 0.375 and 0.25.
  stage.Step(0, "{set: {to: 1}}");
  for (const double left : {1.0, 0.75, 0.5}) {
    EXPECT_THAT(stage.Weight("a"), IsAbout(0.375 * left));
    EXPECT_THAT(stage.Weight("c"), IsAbout(0.25 * left));
    stage.Step(0.25);
  }
}

TEST(StateMachine, WithRestartItStartsOverAboveAFrozenPose) {
  Stage stage(FreeMachine(", restart: true"));
  stage.Step(0.5);
  stage.Step(0.5, "{set: {to: 1}}");  // Half of a at 1 s, and half of b at 1.5 s.
  stage.Step(0.25, "{set: {to: 0}}");
  stage.Step(0.25);
  EXPECT_THAT(stage.Weight("b"), IsAbout(0.25));
  EXPECT_THAT(stage.Time("b"), IsAbout(1.5));
  EXPECT_THAT(stage.Local("dial_a").position, IsNear({0.75, 0.25 * 1 + 0.5 * 0.5, 0}));
}

TEST(StateMachine, RestartIsTheDefaultFromAStateToItself) {
  Stage stage(Machine("{from: a, to: a, when: go, duration: 1}"));
  stage.Step(2);
  stage.Step(0.25, "{set: {go: true}}");
  EXPECT_THAT(stage.Time("a"), IsAbout(0.75 * 2 + 0.25 * 0.25));

  Stage told(Machine("{from: a, to: a, when: go, duration: 1, restart: false}"));
  told.Step(2);
  told.Step(0.25, "{set: {go: true}}");
  EXPECT_THAT(told.Time("a"), IsAbout(2.25));
}

TEST(StateMachine, RestartIsTheDefaultForAClipThatDoesNotLoopAndTheFrozenPoseIsSilent) {
  Stage stage(FreeMachine());
  stage.Step(0.25, "{set: {to: 3}}");
  stage.Step(0.25, "{set: {to: 1}}");
  stage.Step(0.5, "{set: {to: 3}}");
  EXPECT_THAT(stage.Notifies(), ElementsAre("start"));
  stage.Step(0.5);
  EXPECT_THAT(stage.Notifies(), ElementsAre("late"));
  EXPECT_THAT(stage.Weight("one"), IsAbout(1));
}

TEST(StateMachine, AFrozenPoseHasNoRootMotionAndARestartAddsNone) {
  Stage stage(R"(
    parameters: {name: go, trigger: {}}
    clips: {name: walk, root_motion: {bone: root}}
    nodes:
      id: machine
      state_machine:
        states: {name: s, nodes: {id: play, clip: {name: walk}}, output: play}
        transitions: {from: s, to: s, when: go, duration: 1}
    output: machine)");
  stage.Step(0.5);
  stage.Step(0.25, "{set: {go: true}}");
  EXPECT_THAT(stage.RootMotion().position, IsNear({0, 0, 0.25 * 0.5}));
}

TEST(StateMachine, WithoutWeightItNeitherTransitionsNorFades) {
  Stage stage(Machine("{from: a, to: b, duration: 1}, {from: b, to: c, when: go}"));
  stage.Step(0.25);
  stage.Step(5, "{set: {show: false, go: true}}");
  stage.Step(0.25, "{set: {show: true}}");
  EXPECT_THAT(stage.Weight("b"), IsAbout(0.5));
  EXPECT_THAT(stage.Weight("c"), IsAbout(0));
}

TEST(StateMachine, UnderAMontageItTransitionsAndFadesWhileItsClipsPause) {
  Stage stage(Machine("{from: a, to: c, when: go, duration: 1}"));
  stage.Step(0.25);
  stage.Step(0.25, "{play_montage: {name: cover}}");
  stage.Step(0.5, "{set: {go: true}}");
  stage.Step(0.25, "{stop_montage: {name: cover}}");
  EXPECT_THAT(stage.Weight("c"), IsAbout(0.75));
  EXPECT_THAT(stage.Time("c"), IsAbout(0.25));
  EXPECT_THAT(stage.Time("a"), IsAbout(0.5));
}

TEST(StateMachine, ItDoesNotRunIfMoreThanAMontageHidesIt) {
  Stage stage(Machine("{from: a, to: c, when: go}"));
  stage.Step(0.25, "{play_montage: {name: cover}}, {set: {show: false, go: true}}");
  stage.Step(0.25, "{stop_montage: {name: cover}}, {set: {show: true}}");
  EXPECT_THAT(stage.Weight("a"), IsAbout(1));
}

TEST(StateMachine, StopMontagesFadesThemOverTheDurationWhichHasAlreadyRunForDt) {
  Stage stage(Machine("{from: a, to: c, when: go, duration: 1, stop_montages: true}"));
  stage.Step(0.25, "{play_montage: {name: cover}}");
  stage.Step(0.25, "{set: {go: true}}");
  EXPECT_THAT(stage.Weight("two"), IsAbout(0.75));
  EXPECT_THAT(stage.Weight("c"), IsAbout(0.25 * 0.25));
  EXPECT_THAT(stage.Notifies(), ElementsAre("blow", "end swing"));
  stage.Step(0.5);
  EXPECT_THAT(stage.Weight("two"), IsAbout(0.25));
  EXPECT_THAT(stage.Notifies(), IsEmpty());
}

TEST(StateMachine, AnInstantStopOfMontagesShowsTheTargetInTheSameStep) {
  Stage stage(Machine("{from: a, to: c, when: go, stop_montages: true}"));
  stage.Step(0.25, "{play_montage: {name: cover}}");
  stage.Step(0.25, "{set: {go: true}}");
  EXPECT_THAT(stage.Weight("c"), IsAbout(1));
  EXPECT_THAT(stage.Time("c"), IsAbout(0.25));
}

constexpr char kNestedMachines[] = R"(
  parameters: [{name: outer_go, trigger: {}}, {name: inner_go, trigger: {}}]
  montages: {name: cover, slot: action, clip: two}
  nodes:
    - id: outer
      state_machine:
        states:
          - name: home
            output: inner
            nodes:
              id: inner
              state_machine:
                states:
                  - {name: a, nodes: {id: in_a, clip: {name: a}}, output: in_a}
                  - {name: b, nodes: {id: in_b, clip: {name: b}}, output: in_b}
                transitions: {from: a, to: b, when: inner_go}
          - {name: away, nodes: {id: in_c, clip: {name: c}}, output: in_c}
        transitions:
          - {from: home, to: away, when: outer_go}
          - {from: away, to: home, when: outer_go}
    - {id: action, slot: {source: outer}}
  output: action)";

TEST(StateMachine, ANestedOneRestartsInItsFirstState) {
  Stage stage(kNestedMachines);
  stage.Step(0.5);
  stage.Step(0.5, "{set: {inner_go: true}}");
  stage.Step(0.5, "{set: {outer_go: true}}");
  stage.Step(0.25, "{set: {outer_go: true}}");
  EXPECT_THAT(stage.Weight("a"), IsAbout(1));
  EXPECT_THAT(stage.Time("a"), IsAbout(0.25));
}

TEST(StateMachine, ANestedOneMayTransitionInTheStepThatEntersIt) {
  Stage stage(kNestedMachines);
  stage.Step(0.5, "{set: {outer_go: true}}");
  stage.Step(0.25, "{set: {outer_go: true, inner_go: true}}");
  EXPECT_THAT(stage.Weight("b"), IsAbout(1));
}

TEST(StateMachine, ANestedOneAlsoRunsUnderAMontage) {
  Stage stage(kNestedMachines);
  stage.Step(0.5, "{play_montage: {name: cover}}, {set: {inner_go: true}}");
  stage.Step(0.25, "{stop_montage: {name: cover}}");
  EXPECT_THAT(stage.Weight("b"), IsAbout(1));
}

}  // namespace
}  // namespace posewire::test
