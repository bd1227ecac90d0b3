// What entering a state does to the cached poses that it uses.
#include "tests/support/stage.h"

namespace posewire::test {
namespace {

// The state `air` uses the one-shot `a`, which is saved outside the machine, through another save.
// `outside` shows node $0 beside the machine.
std::string Jumping(const std::string& beside = "other_use") {
  return Fill(R"(
    parameters: [{name: go, trigger: {}}, {name: outside, float: 0}]
    nodes:
      - {id: jump, clip: {name: a, loop: false}}
      - {id: save_jump, save_cached_pose: {name: jump, input: jump}}
      - {id: use_jump, use_cached_pose: {name: jump}}
      - {id: save, save_cached_pose: {name: leap, input: use_jump}}
      - {id: other_use, use_cached_pose: {name: leap}}
      - id: machine
        state_machine:
          states:
            - {name: ground, nodes: {id: idle, clip: {name: b}}, output: idle}
            - {name: air, nodes: {id: use, use_cached_pose: {name: leap}}, output: use}
          transitions:
            - {from: ground, to: air, when: go, duration: 0.25}
            - {from: air, to: ground, when: go, duration: 0.5}
      - {id: mix, blend: {a: machine, b: $0, weight: outside}}
    output: mix)",
              {beside});
}

constexpr char kGo[] = "{set: {go: true}}";

TEST(CachedPoseRestart, TheSecondJumpPlaysFromItsStart) {
  Stage stage(Jumping());
  stage.Step(5, kGo);
  stage.Step(1, kGo);
  stage.Step(0.5, kGo);
  EXPECT_THAT(stage.Time("a"), IsAbout(0.5));
}

TEST(CachedPoseRestart, AQuickSecondJumpStartsOverAsTheStatesOwnClipWould) {
  Stage stage(Jumping());
  stage.Step(5, kGo);
  stage.Step(0.25, kGo);
  stage.Step(0.5, kGo);
  EXPECT_THAT(stage.Time("a"), IsAbout(0.5));
}

TEST(CachedPoseRestart, WhatSomethingElseWasShowingCarriesOn) {
  for (const char* beside : {"other_use", "use_jump", "jump"}) {
    Stage stage(Jumping(beside));
    stage.Step(1, "{set: {outside: 0.5}}");
    stage.Step(0.5, kGo);
    EXPECT_THAT(stage.Time("a"), IsAbout(1.5)) << beside;
    // Nor does it make the state start over, which would freeze the machine's last pose.
    stage.Step(0.25, kGo);
    stage.Step(0.125, kGo);
    EXPECT_THAT(stage.Time("a"), IsAbout(1.875)) << beside;
  }
}

TEST(CachedPoseRestart, AnInputWithNoWeightDoesNotKeepItPlaying) {
  for (const char* beside : {"save", "jump"}) {
    Stage stage(Fill(R"(
      parameters: [{name: go, trigger: {}}, {name: outside, float: 0}]
      nodes:
        - {id: jump, clip: {name: a, loop: false}}
        - {id: save, save_cached_pose: {name: leap, input: jump}}
        - id: machine
          state_machine:
            states: {name: air, nodes: {id: use, use_cached_pose: {name: leap}}, output: use}
            transitions: {from: air, to: air, when: go, duration: 0}
        - {id: mix, blend: {a: machine, b: $0, weight: outside}}
      output: mix)",
                     {beside}));
    stage.Step(0.5);
    // Only the previous step's weights count.
    stage.Step(0.25, "{set: {go: true, outside: 0.5}}");
    EXPECT_THAT(stage.Time("a"), IsAbout(0.25)) << beside;
    stage.Step(0.25, "{set: {go: true, outside: 0}}");
    EXPECT_THAT(stage.Time("a"), IsAbout(0.5)) << beside;
  }
}

TEST(CachedPoseRestart, AMachineDoesNotRestartItselfThroughASaveThatItHolds) {
  Stage stage(R"(
    nodes:
      - id: machine
        state_machine:
          states:
            - {name: first, nodes: {id: x, clip: {name: a}}, output: x}
            - name: second
              output: y
              nodes:
                - {id: y, clip: {name: b}}
                - {id: echo, use_cached_pose: {name: whole}}
                - {id: save_echo, save_cached_pose: {name: echo, input: echo}}
          transitions: {from: first, to: second}
      - {id: save, save_cached_pose: {name: whole, input: machine}}
      - {id: top, use_cached_pose: {name: echo}}
    output: top)");
  stage.Step(0.5);
  EXPECT_THAT(stage.Events(), testing::ElementsAre("state_entered first", "state_exited first",
                                                   "state_entered second"));
}

TEST(CachedPoseRestart, ASaveThatIsItsStatesOutputRestartsWithIt) {
  Stage stage(R"({parameters: {name: go, trigger: {}}, output: m, nodes: {id: m, state_machine: {
      states: {name: only, output: save, nodes: [
          {id: x, clip: {name: a}}, {id: save, save_cached_pose: {name: x, input: x}}]},
      transitions: {from: only, to: only, when: go}}}})");
  stage.Step(1);
  stage.Step(0.25, kGo);
  EXPECT_THAT(stage.Time("a"), IsAbout(0.25));
}

}  // namespace
}  // namespace posewire::test
