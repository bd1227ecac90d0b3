#include "client/humanoid/roles.h"

#include "absl/strings/str_cat.h"
#include "client/humanoid/bone_names.h"
#include "tests/client/retarget/mannequin_files.h"

namespace posewire::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using enum Mannequin::Names;

using Roles = MannequinTest;

TEST(BoneName, KnowsTheUsualConventions) {
  for (const char* name :
       {"mixamorig:LeftForeArm", "lowerarm_l", "DEF-forearm.L", "Bip01 L Forearm",
        "Character1_LeftForeArm", "lradius", "J_Bip_L_LowerArm", "left_elbow"}) {
    EXPECT_EQ(BoneName(name).part, "forearm") << name;
    EXPECT_EQ(BoneName(name).side, 0) << name;
    EXPECT_FALSE(BoneName(name).helper) << name;
  }
  for (const char* name : {"ik_hand_r", "handIK.r", "RightForeArmRoll", "RightHand_end"}) {
    EXPECT_TRUE(BoneName(name).helper) << name;
  }
  for (const char* name : {"root", "ring", "leg", "LowerBack"}) EXPECT_FALSE(BoneName(name).side);
}

TEST_F(Roles, AreFoundByNameOrByShape) {
  int seed = 0;
  for (const Mannequin::Names names : {kMixamo, kUnreal, kRigify, kNumbers}) {
    for (const Mannequin::Rest rest : {Mannequin::Rest::kT, Mannequin::Rest::kA}) {
      for (const bool twist_bones : {false, true}) {
        ++seed;
        const Mannequin mannequin{.names = names,
                                  .rest = rest,
                                  .axes = seed,
                                  .size = 0.3 * seed,
                                  .spine_bones = 1 + seed % 5,
                                  .twist_bones = twist_bones,
                                  .facing = 90.0 * (seed % 3)};
        const Armature armature = ArmatureOf(mannequin.Rig());
        const RoleSearch search = FindRoles(armature, {});
        ASSERT_EQ(search.fault, "") << seed;
        // All but those of the spine, of which there are up to three.
        EXPECT_EQ(search.roles.size(), 50 + std::min(mannequin.spine_bones, 3)) << seed;
        for (const auto& [role, bone] : search.roles) {
          if (role == "spine" || role.ends_with("chest")) continue;
          EXPECT_EQ(armature.names[bone], mannequin.NameOf(role)) << role << " of " << seed;
        }
      }
    }
  }
}

TEST_F(Roles, AreNotGivenToAnAnimalWithHumanNames) {
  const Performance on_all_fours = [](double) {
    return Gesture{{{"spine_0", Turn(kX, 90)},
                    {"left_upper_arm", Turn(kY, -90)},
                    {"right_upper_arm", Turn(kY, 90)}}};
  };
  const v1::Rig rig = Mannequin{}.Rig(on_all_fours);
  Armature armature = ArmatureOf(rig);
  armature.skeleton.rest = armature.Sample(MotionOf(rig.clips(0)), 0);
  armature.skeleton.rest[BoneIndex(rig, "mixamorig:LeftLeg")].position.y = -0.2;
  armature.skeleton.rest[BoneIndex(rig, "mixamorig:RightLeg")].position.y = -0.2;
  EXPECT_EQ(FindRoles(armature, {}).fault, "it stands on four legs");
  EXPECT_THAT(FindRoles(armature, {}).roles, IsEmpty());
}

TEST_F(Roles, AMapOverridesThem) {
  options().role_maps = {
      Save("map.yaml", "head: neck_01\r\nleft_toes: \"\"\r\ngrip: index_01_r\r\n")};
  const Armature armature = ArmatureOf(Fit(Mannequin{kUnreal}.Rig(), Mannequin{}.Rig(Dance))->rig);
  EXPECT_EQ(armature.names[armature.WithRole("head")], "neck_01");
  EXPECT_EQ(armature.names[armature.WithRole("grip")], "index_01_r");
  EXPECT_EQ(armature.WithRole("left_toes"), kNoBone);
  EXPECT_EQ(armature.WithRole("neck"), kNoBone);
}

TEST_F(Roles, AFaultyMapIsRefusedWithItsCause) {
  for (const auto& [map, cause] : std::map<std::string, std::string>{
           {"hips: pelvs", "did you mean \"pelvis\""},
           {"hips: pelvis\nhips: root", "line 2: hips is given twice"},
           {"hips: pelvis\nhead: pelvis", "line 2: \"pelvis\" is hips already"},
           {"LeftHand: hand_l", "is no role"},
           {"hips:", "needs a bone's name"},
           {"assets: other.glb\nhips: pelvis", "do not name \"body.gltf\""},
           {"[", "line 1"},
           {"[hips]", "lines such as"}}) {
    options().role_maps = {Save("map.yaml", map)};
    EXPECT_THAT(Fit(Mannequin{kUnreal}.Rig(), Mannequin{}.Rig()).status().ToString(),
                AllOf(HasSubstr("map.yaml: "), HasSubstr(cause)));
  }
}

TEST_F(Roles, ARefusalDraftsTheMapThatMendsIt) {
  v1::Rig odd = Mannequin{kUnreal}.Rig(Dance);
  // Neither its name nor its shape tells this arm.
  for (const char* name : {"upperarm_l", "lowerarm_l", "hand_l"}) {
    v1::Bone& bone = *odd.mutable_bones(BoneIndex(odd, name));
    bone.set_name(absl::StrCat("claw", BoneIndex(odd, name)));
    bone.mutable_position()->set_x(2 * bone.position().x());
  }
  const std::string refusal = Fit(Mannequin{}.Rig(), odd).status().ToString();
  EXPECT_THAT(refusal, AllOf(HasSubstr("no bone was found for left_upper_arm, left_lower_arm"),
                             HasSubstr("\n  left_upper_arm: ?\n"),
                             HasSubstr("\n  right_upper_arm: upperarm_r\n"), HasSubstr("--roles")));
  options().role_maps = {
      Save("map.yaml", "{left_upper_arm: claw8, left_lower_arm: claw9, left_hand: claw10}")};
  const absl::StatusOr<ImportedRig> mended = Fit(Mannequin{}.Rig(), odd);
  ASSERT_TRUE(mended.ok()) << mended.status();
  EXPECT_THAT(InModel(mended->rig, "left_hand", 0.2).rotation,
              IsRotation(InModel(odd, "claw10", 0.2).rotation, 0.5));
}

TEST_F(Roles, VrmZeroIsTurnedToFacePlusZ) {
  const v1::Rig rig = Mannequin{.names = kNumbers, .facing = 180}.Rig(Walk);
  const std::string map =
      ", 'extensions': {'VRM': {'humanoid': {'humanBones': [{'bone': 'leftThumbProximal', 'node': "
      "11}, {'bone': 'upperChest', 'node': 3}, {'bone': 'jaw', 'node': -1}]}}}";
  const v1::Rig read = ImportAssets(std::vector{Save("a.vrm", GltfText(rig, map))})->rig;
  EXPECT_EQ(read.bones(11).role(), "left_thumb_metacarpal");
  EXPECT_EQ(read.bones(3).role(), "upper_chest");
  EXPECT_THAT(InModel(read, "hips", 1).position, IsNear({0, 0.91, 1}));
}

TEST_F(Roles, AVrmAnimationPlaysWithItsExpressions) {
  v1::Rig clips = Mannequin{kNumbers}.Rig(Dance);
  AddBone(clips, "smile", "", {});
  AddPositions(clips, "smile", {0, 1}, {{0, 0, 0}, {0.75, 0, 0}});
  const std::string extension = absl::StrCat(
      ", 'extensions': {'VRMC_vrm_animation': {'humanoid': {'humanBones': {'hips': {'node': 1}}}, "
      "'expressions': {'preset': {'happy': {'node': ",
      clips.bones_size() - 1, "}}}}}");
  const ImportedRig imported =
      ImportAssets(std::vector{Save("body.gltf", GltfText(Mannequin{}.Rig())),
                               Save("a.VRMA", GltfText(clips, extension))})
          .value();
  EXPECT_THAT(InModel(imported.rig, "left_hand", 0.2).position,
              IsNear(InModel(clips, "Bone.10", 0.2).position));
  ASSERT_EQ(imported.rig.clips(0).curves_size(), 1);
  EXPECT_EQ(imported.rig.clips(0).curves(0).name(), "happy");
  EXPECT_THAT(imported.rig.clips(0).curves(0).keys().values(), testing::ElementsAre(0, 0.75));
}

TEST_F(Roles, AHumanoidsHeightGivesABvhFileItsUnit) {
  for (const double unit : {1.0, 0.0254 / 0.45, 0.0254, 0.01, 0.001}) {
    const v1::Rig rig = Mannequin{.size = 1 / unit, .has_root = false}.Rig(Dance, 0.1);
    const ImportedRig imported = ImportAssets(std::vector{Save("a.bvh", BvhText(rig))}).value();
    EXPECT_THAT(InModel(imported.rig, "head", 0).position, IsNear({0, 1.58, 0})) << unit;
    EXPECT_THAT(imported.notes, Contains(HasSubstr("states no unit")));
  }
}

TEST_F(Roles, AnyOtherLargeBvhSkeletonNeedsItsUnit) {
  v1::Rig crane;
  AddBone(crane, "base", "", {});
  AddBone(crane, "hook", "base", {.position = {0, 6, 0}});
  AddClip(crane, "lift", 0.1);
  const std::vector files = {Save("crane.bvh", BvhText(crane))};
  EXPECT_THAT(ImportAssets(files).status().ToString(), HasSubstr("--unit"));
  EXPECT_TRUE(ImportAssets(files, {.metres_per_unit = 1}).ok());
}

}  // namespace
}  // namespace posewire::test
