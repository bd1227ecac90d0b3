// Root motion.
#include "tests/support/random.h"

#include "tests/support/stage.h"

namespace posewire::test {
namespace {

// `walk` and `strafe` under a blend, a slot and a mask; and `play`, a clip of the test's choice.
std::string Travelling(const std::string& output, const std::string& clip_fields = "name: walk",
                       const std::string& mask_branch = "bone: root") {
  return Fill(R"(
    parameters: [{name: speed, float: 1}, {name: x, float: 0}]
    clips:
      - {name: walk, root_motion: {bone: root}}
      - {name: strafe, root_motion: {bone: root}}
      - {name: corner, root_motion: {bone: root}}
      - {name: slide, source: corner, root_motion: {bone: root, turn: false}}
    montages: {name: dodge, slot: action, clip: strafe, blend_in: 0.5}
    nodes:
      - {id: play, clip: {rate: speed, $1}}
      - {id: side, clip: {name: strafe}}
      - {id: nothing, clip: {name: rest}}
      - {id: mix, blend: {a: play, b: side, weight: x}}
      - {id: brake, blend: {a: play, b: nothing, weight: x}}
      - {id: action, slot: {source: play}}
      - id: layers
        multi_blend_per_bone: {source: play, masks: {input: side, weight: x, branches: {$2}}}
    output: $0)",
              {output, clip_fields, mask_branch});
}

void ExpectMotion(const Transform& motion, const Vec3& translation, double degrees = 0) {
  EXPECT_THAT(motion.position, IsNear(translation));
  EXPECT_THAT(motion.rotation, IsRotation(Turn(kY, degrees)));
}

Transform ThenMove(const Transform& first, const Transform& second) {
  return {first.position + Rotate(first.rotation, second.position),
          first.rotation * second.rotation};
}

TEST(RootMotion, TakesTheTravelOutOfThePoseAndReportsIt) {
  Stage stage(Travelling("play"));
  stage.Step(0.25);
  ExpectMotion(stage.RootMotion(), {0, 0, 0.5});
  ExpectMotion(stage.Model("hips"), {0, 1, 0});
  ExpectMotion(stage.World("hips"), {0, 1, 0});
}

TEST(RootMotion, IsInTheCharactersFrameAtTheStartOfTheStep) {
  Stage stage(Travelling("play", "name: corner"));
  stage.Step(0.5);
  ExpectMotion(stage.RootMotion(), {0, 0, 0.5}, 45);
  ExpectMotion(stage.Model("root"), {});
  stage.Step(0.25);
  ExpectMotion(stage.RootMotion(), Rotate(Turn(kY, -45), {0, 0, 0.25}), 22.5);
}

TEST(RootMotion, ComposesThroughEveryWrapInBothDirections) {
  Stage stage(Travelling("play", "name: corner"));
  stage.Step(2.5);  // Along Z, along X, and half a side back along Z.
  ExpectMotion(stage.RootMotion(), {1, 0, 0.5}, 225);
  const Transform forward = stage.RootMotion();
  stage.Step(2.5, "{set: {speed: -1}}");
  ExpectMotion(ThenMove(forward, stage.RootMotion()), {});
}

TEST(RootMotion, WithoutTurnTheHeadingStaysInThePose) {
  Stage stage(Travelling("play", "name: slide"));
  stage.Step(1.5);
  ExpectMotion(stage.RootMotion(), {0, 0, 1.5});
  ExpectMotion(stage.Model("root"), {}, 45);
}

TEST(RootMotion, AHeldClipStopsAndAStartTimeContributesNothing) {
  Stage stage(Travelling("play", "name: walk, loop: false, start_time: 0.75"));
  stage.Step(1);
  ExpectMotion(stage.RootMotion(), {0, 0, 0.5});
  stage.Step(1);
  ExpectMotion(stage.RootMotion(), {});
}

TEST(RootMotion, IsMeasuredInModelSpaceAndLeavesHeightAndTiltInThePose) {
  // As exported in centimetres with Z up: the parent turns Z to Y and scales.
  v1::Rig rig;
  AddBone(rig, "scene", "", {{}, Turn(kX, -90), {0.01, 0.01, 0.01}});
  AddBone(rig, "hips", "scene", {});
  AddClip(rig, "leap", 1);
  AddPositions(rig, "hips", {0, 1}, {{100, 0, 100}, {100, -200, 150}});
  AddRotations(rig, "hips", {0, 1}, {Turn(kX, 20), Turn(kZ, 90) * Turn(kX, 20)});
  Stage stage(R"(
    clips: {name: leap, root_motion: {bone: hips, align: false}}
    nodes: {id: play, clip: {name: leap, loop: false}}
    output: play)",
              rig);
  stage.Step(1, "{spawn: {apply_root_motion: true}}");
  // The rigid motion that turns 90 degrees and carries [1, 0, 0] to [1, 0, 2].
  ExpectMotion(stage.RootMotion(), {1, 0, 3}, 90);
  EXPECT_THAT(stage.Model("hips").position, IsNear({1, 1.5, 0}));
  EXPECT_THAT(stage.Model("hips").rotation, IsRotation(Turn(kX, -70)));
  EXPECT_THAT(stage.World("hips").position, IsNear({1, 1.5, 2}));
}

TEST(RootMotion, BlendsAsItsBoneDoes) {
  Stage stage(Travelling("mix"));
  stage.Step(0.5, "{set: {x: 0.25}}");
  ExpectMotion(stage.RootMotion(), {0.125, 0, 0.75});

  Stage braking(Travelling("brake", "name: corner"));
  braking.Step(0.5, "{set: {x: 0.5}}");
  ExpectMotion(braking.RootMotion(), {0, 0, 0.25}, 22.5);
}

TEST(RootMotion, AMontageAddsItsOwnThroughItsSlot) {
  Stage stage(Travelling("action"));
  stage.Step(0.25, "{play_montage: {name: dodge}}");
  ExpectMotion(stage.RootMotion(), {0.125, 0, 0.25});
}

TEST(RootMotion, AMaskAddsItsShareOfTheBone) {
  for (const auto& [branch, share] : {std::pair{"bone: root", 0.5},
                                      {"bone: root, weight_increase: 0.5", 0.25},
                                      {"bone: hips", 0.0}}) {
    Stage stage(Travelling("layers", "name: walk", branch));
    stage.Step(0.5, "{set: {x: 0.5}}");
    ExpectMotion(stage.RootMotion(), {0.5 * share, 0, 1 - share});
  }
}

TEST(RootMotion, MovesTheCharacterAfterThatStepsMoveIfAsked) {
  Stage stage(Travelling("play", "name: corner"));
  stage.Step(1, "{spawn: {apply_root_motion: true}}");
  ExpectMotion(stage.World("root"), {0, 0, 1}, 90);
  stage.Step(0.5, "{move: {position: [10, 0, 0]}}");
  ExpectMotion(stage.World("root"), {10.5, 0, 0}, 135);
}

TEST(RootMotion, SplittingAStepChangesNothing) {
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const std::string graph = Travelling(
        "play", Fill("name: $0, start_time: $1, loop: $2",
                     {random.Pick({"corner", "slide", "walk"}), std::to_string(random.Real(0, 1)),
                      random.Chance(0.7) ? "true" : "false"}));
    Stage whole(graph);
    Stage split(graph);
    for (int step = 0; step < 5; ++step) {
      const std::string speed = Fill("{set: {speed: $0}}", {random.Pick({"1", "2.5", "-1"})});
      const double first = random.Int(0, 90) / 60.0;
      const double second = random.Int(0, 90) / 60.0;
      split.Step(first, speed);
      const Transform first_half = split.RootMotion();
      split.Step(second);
      const Transform halves = ThenMove(first_half, split.RootMotion());
      whole.Step(first + second, speed);
      ASSERT_THAT(whole.RootMotion().position, IsNear(halves.position, 1e-5)) << graph;
      ASSERT_THAT(whole.RootMotion().rotation, IsRotation(halves.rotation, 1e-3)) << graph;
    }
  }
}

}  // namespace
}  // namespace posewire::test
