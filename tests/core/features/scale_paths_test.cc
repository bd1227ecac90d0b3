// A graph takes the cheapest path that its scales allow, and every path gives the same answers.

#include "tests/support/stage.h"

namespace posewire::test {
namespace {

// The test rig with one bone scaled at rest.
v1::Rig RigScaledAtRest(const std::string& bone, const std::string& scale) {
  v1::Rig rig = TestRig();
  *rig.mutable_bones(BoneIndex(rig, bone))->mutable_scale() = FromYaml<v1::Vec3>(scale);
  return rig;
}

std::string PlayGraph(const std::string& clip) {
  return Fill("{output: n, nodes: {id: n, clip: {name: $0}}}", {clip});
}

TEST(ScalePaths, AMirroredLeafNeedsNoMatrices) {
  v1::Rig rig = RigScaledAtRest("hand", "{x: -1, y: 2, z: 3}");
  *rig.mutable_bones(BoneIndex(rig, "chest"))->mutable_scale() =
      FromYaml<v1::Vec3>("{x: 2, y: 2, z: 2}");
  Stage stage(PlayGraph("wave"), rig);
  stage.Step(0.5);
  EXPECT_EQ(stage.session().graph()->poses.scale_kind, ScaleKind::kUniform);
  EXPECT_FALSE(stage.session().graph()->poses.changes_scale);
  EXPECT_THAT(stage.Model("hand").scale, IsNear({-2, 4, 6}));
  EXPECT_THAT(stage.Model("hand").rotation, IsRotation(Turn(kZ, 45)));
  EXPECT_THAT(stage.Local("hand").scale, IsNear({-1, 2, 3}));
}

TEST(ScalePaths, ALeafMirroredAcrossYReportsANegativeXScale) {
  Stage stage(PlayGraph("rest"), RigScaledAtRest("hand", "{x: 1, y: -1, z: 1}"));
  stage.Step(0);
  EXPECT_THAT(stage.Model("hand").scale, IsNear({-1, 1, 1}));
  EXPECT_THAT(stage.Model("hand").rotation, IsRotation(Turn(kZ, 180)));
}

TEST(ScalePaths, ControlsSeeScalesThatNeverChange) {
  Stage stage(R"({output: ik, nodes: [{id: n, clip: {name: rest}},
      {id: ik, two_bone_ik: {input: n, end_bone: hand, target: [0.5, 2.3, 0]}}]})",
              RigScaledAtRest("chest", "{x: 2, y: 2, z: 2}"));
  stage.Step(0);
  EXPECT_THAT(stage.Model("hand").position, IsNear({0.5, 2.3, 0}));
}

TEST(ScalePaths, AnExportersNoiseIsNotAnimation) {
  v1::Rig rig = TestRig();
  AddClip(rig, "noisy", 1);
  AddScales(rig, "spine", {0, 1}, {{1.000001, 0.999999, 1}, {1, 1.000002, 1}});
  AddPositions(rig, "spine", {0, 1}, {{0, 0.25, 0}, {1e-7, 0.2500002, 0}});
  Stage stage(PlayGraph("noisy"), rig);
  EXPECT_EQ(stage.session().graph()->poses.scale_kind, ScaleKind::kNone);
  EXPECT_EQ(stage.session().graph()->poses.clips[0].frame_bytes, 0);
}

TEST(ScalePaths, ASmallMotionFarFromItsParentIsNotTakenForNoise) {
  v1::Rig rig = TestRig();
  AddClip(rig, "far", 1);
  AddPositions(rig, "root", {0, 1}, {{1000, 0, 0}, {1000, 0.04, 0}});
  Stage stage(PlayGraph("far"), rig);
  stage.Step(0.5);
  EXPECT_THAT(stage.Model("root").position, IsNear({1000, 0.02, 0}, 1e-4));
}

}  // namespace
}  // namespace posewire::test
