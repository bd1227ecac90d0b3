// Vertical root motion, and windows that end on a target.

#include "core/runtime/base/text.h"
#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using testing::HasSubstr;

// `vault` stands for 0.2 s, rises by 1 m over 0.4 s while it moves 0.5 m, and moves on by 1 m.
v1::Rig VaultingRig() {
  v1::Rig rig = TestRig();
  AddClip(rig, "vault", 1);
  AddPositions(rig, "root", {0, 0.2, 0.6, 1}, {{}, {}, {0, 1, 0.5}, {0, 1, 1.5}});
  return rig;
}

std::string VaultGraph(const std::string& window, const std::string& source = "rest") {
  return Fill(R"(
    clips:
      - {name: vault, root_motion: {bone: root, vertical: true}, notifies: {name: w, warp: ledge, $0}}
    montages: {name: vault, slot: action, clip: vault, blend_in: 0.15, blend_out: 0.2, full_root_motion: true}
    nodes: [{id: under, clip: {name: $1}}, {id: action, slot: {source: under}}]
    output: action)",
              {window, source});
}

constexpr char kSpawn[] = "{spawn: {apply_root_motion: true}}, ";

TEST(VerticalRootMotion, ComesOutOfThePoseAndMovesTheCharacter) {
  Stage stage(VaultGraph("time: 0, duration: 1", "vault"), VaultingRig());
  stage.Step(0.4, kSpawn);
  EXPECT_THAT(stage.RootMotion().position, IsNear({0, 0.5, 0.25}));
  EXPECT_THAT(stage.Model("root").position, IsNear({}));
  stage.Step(1.6);
  EXPECT_THAT(stage.World("root").position, IsNear({0, 2, 3}));
}

TEST(MotionWarping, EndsOnTheTargetAtAnyTickRateHeightAndScale) {
  for (const double dt : {1 / 128.0, 0.05, 0.37, 1.5}) {
    for (const auto& [height, scale] : {std::pair{0.6, 1.0}, {1.4, 1.0}, {1.0, 1.3}}) {
      // The window ends inside a step, and the clip then goes on for 0.575 m.
      Stage stage(VaultGraph("time: 0.1, duration: 0.67"), VaultingRig());
      stage.Step(
          0, Fill("{spawn: {apply_root_motion: true, scale: $1}}, {move: {position: [3, 0, 0]}},"
                  "{set_warp_target: {name: ledge, position: [4, $0, 2], rotation: [0, 1, 0, 1]}},"
                  "{play_montage: {name: vault}}",
                  {std::to_string(height), std::to_string(scale)}));
      stage.Steps(static_cast<int>(1.5 / dt), dt);
      const Transform end = stage.World("root");
      EXPECT_THAT(end.position, IsNear({4 + 0.575 * scale, height, 2}, 1e-5)) << dt;
      EXPECT_THAT(end.rotation, IsRotation(Turn(kY, 90), 1e-3)) << dt;
    }
  }
}

TEST(MotionWarping, AWindowMayLastUntilTheMontageEnds) {
  for (const double dt : {1 / 128.0, 0.05, 0.37}) {
    Stage stage(VaultGraph("time: 0.1, duration: 0.9"), VaultingRig());
    stage.Step(0, std::string(kSpawn) +
                      "{set_warp_target: {name: ledge, position: [1, 0.6, 2]}},"
                      "{play_montage: {name: vault}}");
    stage.Steps(static_cast<int>(1.5 / dt), dt);
    EXPECT_THAT(stage.World("root").position, IsNear({1, 0.6, 2}, 1e-5)) << dt;
  }
}

TEST(MotionWarping, ClosesTheGapOnlyAsTheClipMoves) {
  Stage stage(VaultGraph("time: 0, duration: 1"), VaultingRig());
  stage.Step(0.2, std::string(kSpawn) +
                      "{set_warp_target: {name: ledge, position: [0, 1.4, 3]}},"
                      "{play_montage: {name: vault}}");
  EXPECT_THAT(stage.World("root").position, IsNear({}, 0.01));
  stage.Step(0.4);
  EXPECT_THAT(stage.World("root").position, IsNear({0, 1.4, 1}, 0.01));
}

TEST(MotionWarping, ServesAGameThatOwnsTheCapsule) {
  Stage stage(VaultGraph("time: 0.1, duration: 0.9"), VaultingRig());
  stage.Step(
      0, "{set_warp_target: {name: ledge, position: [1, 0.8, 2]}}, {play_montage: {name: vault}}");
  Vec3 capsule;
  for (int i = 0; i < 25; ++i) {
    stage.Step(0.05, "{move: {position: " + VectorText(capsule) + "}}");
    capsule = capsule + stage.RootMotion().position;
  }
  EXPECT_THAT(capsule, IsNear({1, 0.8, 2}, 1e-4));
}

TEST(MotionWarping, FollowsAnotherCharacterUntilThatOneGoes) {
  Stage stage(VaultGraph("time: 0, duration: 1"), VaultingRig());
  stage.Step(0, std::string(kSpawn) +
                    "{character: 9007199254740993, spawn: {}}, {play_montage: {name: vault}},"
                    "{set_warp_target: {name: ledge, relative_to: 9007199254740993, "
                    "position: [0, 0, -1], rotation: [0, 0, 0, 1]}}");
  stage.Step(0.5, "{character: 9007199254740993, move: {position: [9, 0, 9]}}");
  stage = stage.Restore(stage.session().Save()).value();
  stage.Step(0.25,
             "{character: 9007199254740993, move: {position: [3, 0, 2], rotation: [0, 1, 0, 1]}}");
  stage.Step(0.125, "{character: 9007199254740993, despawn: {}}");
  stage.Step(0.125, "{character: 9007199254740993, spawn: {}}");
  EXPECT_THAT(stage.World("root").position, IsNear({2, 0, 2}, 1e-5));
  EXPECT_THAT(stage.World("root").rotation, IsRotation(Turn(kY, 90)));
}

TEST(MotionWarping, WorksOnAClipNodeAndNotOnceTheTargetIsCleared) {
  Stage stage(VaultGraph("time: 0.1, duration: 0.9", "vault"), VaultingRig());
  stage.Step(0.6, std::string(kSpawn) + "{set_warp_target: {name: ledge, position: [1, 2, 3]}}");
  stage.Step(0.45);
  EXPECT_THAT(stage.World("root").position, IsNear({1, 2, 3}, 1e-5));
  EXPECT_EQ(stage.Inspect().warp_targets(0).name(), "ledge");
  stage.Step(0.95, "{set_warp_target: {name: ledge}}");
  EXPECT_THAT(stage.World("root").position, IsNear({1, 3, 4.5}, 1e-5));
}

// Where a character ends who plays the vault over `step`, in a slot under that node.
Vec3 EndUnder(const std::string& node, double dt) {
  Stage stage(Fill(R"(
    clips:
      - {name: vault, root_motion: {bone: root, vertical: true}, notifies: {name: w, warp: ledge, duration: 1}}
    montages: {name: vault, slot: action, clip: vault, blend_in: 0.15, blend_out: 0.2}
    nodes: [{id: under, clip: {name: rest}}, {id: action, slot: {source: under}}, {id: out, $0}]
    output: out)",
                   {node}),
              VaultingRig());
  stage.Step(
      0,
      std::string(kSpawn) +
          "{set_warp_target: {name: ledge, position: [1, 0.6, 2]}}, {play_montage: {name: vault}}");
  stage.Steps(static_cast<int>(1.5 / dt), dt);
  return stage.World("root").position;
}

TEST(MotionWarping, CountsOnlyAsFarAsItsSlotReachesTheRoot) {
  constexpr char kMasked[] =
      "multi_blend_per_bone: {source: under, masks: {input: action, weight: 1, "
      "branches: {bone: $0}, rules: {first: {node: action}}}}";
  for (const double dt : {1 / 128.0, 0.07}) {
    EXPECT_THAT(EndUnder(Fill(kMasked, {"root"}), dt), IsNear({1, 0.6, 2}, 1e-5)) << dt;
    EXPECT_THAT(EndUnder(Fill(kMasked, {"spine"}), dt), IsNear({})) << dt;
    EXPECT_THAT(EndUnder("blend: {a: under, b: action, weight: 0}", dt), IsNear({})) << dt;
  }
}

TEST(MotionWarping, MistakesAreNamed) {
  Stage stage(VaultGraph("time: 0, duration: 1"), VaultingRig());
  stage.Step(0);
  EXPECT_THAT(std::string(stage.Send("{commands: {character: 1, set_warp_target: {name: lege}}}")
                              .status()
                              .message()),
              HasSubstr("ledge"));
  const v1::StepResponse reply =
      stage.Send("{commands: {character: 1, set_warp_target: {name: ledge, relative_to: 2}}}")
          .value();
  EXPECT_EQ(reply.command_errors(0).reason(), "CHARACTER_NOT_FOUND");
  EXPECT_THAT(CompileErrors(VaultGraph("time: 0"), VaultingRig()), HasSubstr("`duration`"));
  EXPECT_THAT(CompileErrors(R"({nodes: {id: n, clip: {name: walk}}, output: n,
                clips: {name: walk, root_motion: {bone: root}, notifies: [
                  {name: x, time: 0.5, duration: 0.3, warp: a}, {name: y, duration: 0.6, warp: b}]}})"),
              HasSubstr("notifies[1].warp: overlaps the window that warps to \"a\""));
}

}  // namespace
}  // namespace posewire::test
