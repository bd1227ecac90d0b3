// Graphs on rigs with roles: naming bones by them, and mirror images.
#include "core/compiler/rig/name_parts.h"
#include "tests/client/retarget/mannequin_files.h"
#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class GraphsWithRoles : public MannequinTest {
 protected:
  v1::Rig WithRoles(const v1::Rig& rig) const {
    return ImportAssets(std::vector{Save("a.gltf", GltfText(rig))}).value().rig;
  }
};

constexpr const char* kPlayTake = "{nodes: {id: a, clip: {name: take}}, output: a}";

TEST_F(GraphsWithRoles, OneGraphServesManyBodies) {
  const std::string graph = R"({sockets: {name: grip, bone: left_hand}, output: b, nodes: [
      {id: a, clip: {name: rest_pose}},
      {id: b, two_bone_ik: {input: a, end_bone: left_hand, target: [0.4, 1.2, 0.2]}}]})";
  for (const Mannequin::Names names : {Mannequin::Names::kMixamo, Mannequin::Names::kNumbers}) {
    Stage stage(graph, WithRoles(Mannequin{.names = names, .rest = Mannequin::Rest::kA}.Rig()));
    stage.Step(0);
    EXPECT_THAT(stage.Model("left_hand").position, IsNear({0.4, 1.2, 0.2}));
    EXPECT_THAT(stage.FromBundles().Model("left_hand").position, IsNear({0.4, 1.2, 0.2}));
  }
}

TEST_F(GraphsWithRoles, ANameWinsOverARoleAndNoRoleIsShared) {
  v1::Rig rig = TestRig();
  rig.mutable_bones(BoneIndex(rig, "chest"))->set_role("head");
  EXPECT_EQ(Rig::Load(rig, "").value()->bone_names().Find("head"), BoneIndex(rig, "head"));
  rig.mutable_bones(0)->set_role("head");
  EXPECT_THAT(Rig::Load(rig, "").status().ToString(), HasSubstr(".role: \"head\" is used twice"));
}

TEST_F(GraphsWithRoles, AMirrorImageReflectsEveryBoneWhateverItsAxes) {
  for (const Mannequin::Names names : {Mannequin::Names::kUnreal, Mannequin::Names::kNumbers}) {
    const v1::Rig rig = WithRoles(
        Mannequin{.names = names, .rest = Mannequin::Rest::kA, .axes = 9, .twist_bones = true}.Rig(
            Dance));
    Stage plain(kPlayTake, rig);
    Stage image("{clips: {name: m, mirror: take}, nodes: {id: a, clip: {name: m}}, output: a}",
                rig);
    plain.Step(0.21);
    image.Step(0.21);
    for (const v1::Bone& bone : rig.bones()) {
      if (bone.role().empty()) continue;
      EXPECT_THAT(image.Model(WithSidesSwapped(bone.role())).position * (Vec3{-1, 1, 1}),
                  IsNear(plain.Model(bone.role()).position))
          << bone.role();
    }
  }
}

TEST_F(GraphsWithRoles, AMirrorImageTakesOverNotesAndRootMotion) {
  v1::Rig rig = Mannequin{.axes = 0}.Rig();
  AddClip(rig, "take", 2);
  AddPositions(rig, "Root", {0, 2}, {{}, {2, 0, 4}});
  AddRotations(rig, "Root", {0, 2}, {{}, Turn(kY, 60)});
  Stage stage(R"(
clips:
  - {name: image, mirror: veer}
  - {name: veer, source: take, end: 1, root_motion: {bone: Root},
     notifies: [{name: step_l, time: 0.1}, {name: RightSwing, time: 0.2, duration: 0.1}],
     curves: {name: left_grip, keys: {time: 0, value: 0.5}}}
nodes: {id: a, clip: {name: image}}
output: a)",
              rig);
  stage.Step(0.5);
  EXPECT_THAT(stage.RootMotion().position, IsNear({-0.5, 0, 1}));
  EXPECT_THAT(stage.RootMotion().rotation, IsRotation(Turn(kY, -15)));
  EXPECT_THAT(stage.Notifies(), ElementsAre("step_r", "begin LeftSwing", "end LeftSwing"));
  EXPECT_EQ(stage.Ask("{curves: {character: 1}}").curves().values(0).name(), "right_grip");
}

TEST_F(GraphsWithRoles, MirroredMarkersKeepAGaitInStepWithItsImage) {
  Stage stage(R"(
clips:
  - {name: take, root_motion: {bone: hips}, markers: [{name: left, time: 0}, {name: right, time: 0.5}]}
  - {name: image, mirror: take}
nodes: {id: a, blend_space: {x: 0.5, samples: [{clip: take, x: 0}, {clip: image, x: 1}]}}
output: a)",
              WithRoles(Mannequin{}.Rig(Walk)));
  stage.Step(0.5);
  EXPECT_THAT(std::abs(stage.Model("left_foot").position.z - stage.Model("right_foot").position.z),
              IsAbout(0.5));
}

TEST_F(GraphsWithRoles, WhatCannotBeMirroredIsRefused) {
  const auto errors = [](const std::string& clips, Mannequin::Rest rest) {
    return CompileErrors("{nodes: {id: a, clip: {name: m}}, output: a, clips: " + clips + "}",
                         Mannequin{.rest = rest}.Rig(Dance, 0.1));
  };
  EXPECT_THAT(errors("{name: m, mirror: take}", Mannequin::Rest::kCrumpled),
              HasSubstr("clips[0].mirror: the rest pose is not symmetric"));
  EXPECT_THAT(errors("{name: m, mirror: take, start: 0.05}", Mannequin::Rest::kT),
              HasSubstr("goes with no field but `name`"));
  EXPECT_THAT(errors("{name: m, mirror: tak}", Mannequin::Rest::kT), HasSubstr("no clip \"tak\""));
}

}  // namespace
}  // namespace posewire::test
