#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "tests/client/import/fixture.h"
#include "tests/support_assets/fbx_builder.h"

namespace posewire {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr double kLastFrame = 2.0 / 30;

using FbxTest = ImportTest;

TEST_F(FbxTest, ConvertsCentimetresAndFrames) {
  const ImportedRig imported = Import("a.fbx", ArmFbx().Text());
  EXPECT_THAT(BoneNames(imported.rig), ElementsAre("arm", "hand"));
  ASSERT_THAT(ClipNames(imported.rig), ElementsAre("wave"));
  EXPECT_NEAR(imported.rig.clips(0).duration(), kLastFrame, 1e-6);
  EXPECT_THAT(PoseOfBone(imported.rig, "hand", kLastFrame).position, IsAt(0, 1, 0));
  EXPECT_THAT(imported.notes, Says("0.01 m"));
  EXPECT_THAT(imported.warnings, IsEmpty());
}

TEST_F(FbxTest, TakesAxesFromTheFileUnlessOverridden) {
  const std::string z_up = FbxPropertyLine("UpAxis", "2") + FbxPropertyLine("FrontAxis", "1");
  const std::string right_handed =
      ArmFbx{.settings = z_up + FbxPropertyLine("FrontAxisSign", "-1")}.Text();
  const auto hand = [&](const std::string& file) {
    return PoseOfBone(Import("a.fbx", file).rig, "hand", kLastFrame).position;
  };
  EXPECT_THAT(hand(right_handed), IsAt(0, 0, -1));
  EXPECT_THAT(hand(ArmFbx{.settings = z_up}.Text()), IsAt(0, 0, 1));
  options().up_axis = UpAxis::kY;
  options().metres_per_unit = 0.02;
  EXPECT_THAT(hand(right_handed), IsAt(0, 2, 0));
}

TEST_F(FbxTest, FoldsPreAndPostRotationsIntoTheBone) {
  const ImportedRig imported =
      Import("a.fbx", ArmFbx{.arm = FbxPropertyLine("PreRotation", "90,0,0") +
                                    FbxPropertyLine("PostRotation", "0,0,45") +
                                    FbxPropertyLine("Lcl Translation", "0,100,0")}
                          .Text());
  EXPECT_THAT(BoneNames(imported.rig), ElementsAre("arm", "hand"));
  EXPECT_THAT(RestOfBone(imported.rig, "hand").position, IsAt(kHalfRoot, 1, -kHalfRoot));
  EXPECT_THAT(PoseOfBone(imported.rig, "hand", kLastFrame).position, IsAt(kHalfRoot, 1, kHalfRoot));
  EXPECT_THAT(imported.warnings, IsEmpty());
}

TEST_F(FbxTest, TurnsAboutAPivotAndLeavesGeometricOffsetsToTheMesh) {
  const v1::Rig rig =
      Import("a.fbx", ArmFbx{.arm = FbxPropertyLine("RotationPivot", "50,0,0") +
                                    FbxPropertyLine("GeometricTranslation", "0,0,70")}
                          .Text())
          .rig;
  EXPECT_THAT(PoseOfBone(rig, "arm", kLastFrame).position, IsAt(0.5, -0.5, 0));
  EXPECT_THAT(PoseOfBone(rig, "hand", kLastFrame).position, IsAt(0.5, 0.5, 0));
}

TEST_F(FbxTest, AMirroredBoneHasTheSameSignsInItsKeysAsAtRest) {
  const v1::Rig rig =
      Import("a.fbx", ArmFbx{.arm = FbxPropertyLine("Lcl Scaling", "-1,1,1")}.Text()).rig;
  EXPECT_THAT(PoseOfBone(rig, "hand", kLastFrame).position, IsAt(0, -1, 0));
  EXPECT_EQ(rig.bones(0).scale().x(), -1);
  EXPECT_GT(rig.clips(0).tracks(2).keys().values(1), 0);
}

TEST_F(FbxTest, AnyMirrorBecomesOneAlongX) {
  for (const auto& [scale, y] : {std::pair("-1,-1,-1", -1), {"1,-1,1", 1}, {"1,1,-1", 1}}) {
    const v1::Rig rig =
        Import("a.fbx", ArmFbx{.arm = FbxPropertyLine("Lcl Scaling", scale)}.Text()).rig;
    EXPECT_THAT(PoseOfBone(rig, "hand", kLastFrame).position, IsAt(0, y, 0)) << scale;
    const auto& keys = rig.clips(0).tracks(2).keys().values();
    EXPECT_THAT(keys, testing::ElementsAre(-1, 1, 1)) << scale;
    EXPECT_EQ(rig.bones(0).scale().x(), -1) << scale;
  }
}

TEST_F(FbxTest, ScalesAboutAPivot) {
  const ArmFbx fbx{.arm = FbxPropertyLine("Lcl Scaling", "2,2,2") +
                          FbxPropertyLine("ScalingPivot", "50,0,0") +
                          FbxPropertyLine("ScalingOffset", "0,0,10") +
                          FbxPropertyLine("RotationOffset", "0,0,20")};
  EXPECT_THAT(PoseOfBone(Import("a.fbx", fbx.Text()).rig, "hand", kLastFrame).position,
              IsAt(0, 1.5, 0.3));
}

TEST_F(FbxTest, TheRotationOrderAndOrientationCountOnlyInAnActiveRotationSpace) {
  const auto hand = [&](const std::string& more) {
    const ArmFbx fbx{.arm = FbxPropertyLine("Lcl Rotation", "0,90,0") + more};
    return PoseOfBone(Import("a.fbx", fbx.Text()).rig, "hand", kLastFrame).position;
  };
  const std::string zyx = FbxPropertyLine("RotationOrder", "5");
  const std::string space = zyx + FbxPropertyLine("PreRotation", "0,0,90");
  EXPECT_THAT(hand(""), IsAt(0, 0, -1));
  EXPECT_THAT(hand(zyx), IsAt(0, 1, 0));
  EXPECT_THAT(hand(space), IsAt(-1, 0, 0));
  EXPECT_THAT(hand(space + FbxPropertyLine("RotationActive", "0")), IsAt(0, 0, -1));
  EXPECT_THAT(hand(space + FbxPropertyLine("RotationSpaceForLimitOnly", "1")), IsAt(0, 0, -1));
}

TEST_F(FbxTest, InheritsAnUnevenScaleInEachOfTheThreeWays) {
  const auto hand = [&](const char* type) {
    const ArmFbx fbx{
        .arm = FbxPropertyLine("Lcl Scaling", "1,3,1"),
        .hand = FbxPropertyLine("InheritType", type) + FbxPropertyLine("Lcl Rotation", "0,0,90"),
        .values = "1,1.5,2",
        .property = "Lcl Scaling",
        .axis = "X"};
    const Affine pose = PoseOfBone(Import("a.fbx", fbx.Text()).rig, "hand", kLastFrame);
    EXPECT_THAT(pose.position, IsAt(2, 0, 0));
    return pose.x;
  };
  EXPECT_THAT(hand("0"), IsAt(0, 2, 0));
  EXPECT_THAT(hand("1"), IsAt(0, 3, 0));
  EXPECT_THAT(hand("2"), IsAt(0, 1, 0));
}

TEST_F(FbxTest, CompensatesAnEvenScaleWithoutAnotherBone) {
  const auto rig = [&](const char* scale) {
    return Import("a.fbx", ArmFbx{.arm = FbxPropertyLine("Lcl Scaling", scale),
                                  .hand = FbxPropertyLine("InheritType", "2")}
                               .Text())
        .rig;
  };
  EXPECT_THAT(BoneNames(rig("2,2,2")), ElementsAre("arm", "hand"));
  EXPECT_THAT(BoneNames(rig("2,1,1")), ElementsAre("arm", "arm_unscaled", "hand"));
  for (const char* scale : {"2,2,2", "0,0,0", "-1,0,1"}) {
    EXPECT_THAT(RestOfBone(rig(scale), "hand").x, IsAt(1, 0, 0)) << scale;
  }
}

TEST_F(FbxTest, TakesPropertiesFromTemplatesAndConnections) {
  const std::string text = Edited(ArmFbx().Text(), "Objects:", R"(Definitions: {
ObjectType: "Model" {
PropertyTemplate: "FbxNode" {
Properties70: {
P: "Lcl Translation", "", "", "A",0,0,50
}
}
}
}
Objects:)");
  EXPECT_THAT(RestOfBone(Import("a.fbx", text).rig, "hand").position, IsAt(1, 0, 0.5));
  const ArmFbx driven{.connections = "C: \"PP\",1, \"Lcl Rotation\",2, \"Lcl Rotation\"\n"};
  EXPECT_THAT(PoseOfBone(Import("a.fbx", driven.Text()).rig, "hand", kLastFrame).x, IsAt(-1, 0, 0));
}

TEST_F(FbxTest, NodesThatShareANameKeepTheirOwnMotion) {
  const v1::Rig rig = Import("a.fbx", Edited(ArmFbx().Text(), "Model::hand", "Model::arm")).rig;
  EXPECT_THAT(PoseOfBone(rig, "arm_2", kLastFrame).position, IsAt(0, 1, 0));
}

TEST_F(FbxTest, ALooseNodeIsARootAndACycleIsRefused) {
  const std::string text = ArmFbx().Text();
  const std::string loose = Edited(text, "C: \"OO\",2,1\n", "");
  EXPECT_THAT(PoseOfBone(Import("a.fbx", loose).rig, "hand", kLastFrame).position, IsAt(1, 0, 0));
  EXPECT_THAT(BoneNames(Import("a.fbx", Edited(loose, "hand\", \"LimbNode", "v\", \"Camera")).rig),
              ElementsAre("arm"));
  EXPECT_THAT(Import("a.fbx", ArmFbx{.connections = "C: \"OO\",2,0\n"}.Text()).notes,
              Says("several parents of \"hand\""));
  EXPECT_THAT(Refusal("a.fbx", Edited(text, "\"OO\",1,0", "\"OO\",1,2")), HasSubstr("cycle"));
}

TEST_F(FbxTest, WarnsOfConstraints) {
  const ArmFbx fbx{.objects = "Constraint: 7, \"Constraint::b\", \"Aim\" {\n}\n"};
  EXPECT_THAT(Import("a.fbx", fbx.Text()).warnings, ElementsAre(HasSubstr("constraints")));
}

TEST_F(FbxTest, ASkinFollowsItsBonesAndItsOtherVerticesTheirNode) {
  options().meshes = true;
  const std::string text =
      ArmFbx().AddMesh(FbxPropertyLine("GeometricTranslation", "0,0,50")).Text();
  const ImportedRig imported = Import("a.fbx", text);
  ASSERT_EQ(imported.meshes.size(), 1);
  EXPECT_EQ(imported.meshes[0].triangles.size(), 2);
  EXPECT_THAT(PoseOfVertex(imported, 2, kLastFrame), IsAt(-1, 1, 0.5));
  EXPECT_THAT(PoseOfVertex(imported, 3, kLastFrame), IsAt(0, 1, 0.5));
  EXPECT_THAT(Import("a.fbx", Edited(text, "0,1,2,-4", "0,1,9,-4")).warnings,
              Says("left out the mesh of \"skin\""));
}

TEST_F(FbxTest, ReadsQuotesInNamesAndTheNewerUnitOfTime) {
  std::string text = Edited(ArmFbx().Text(), "Model::hand", "Model::&quot;hand&quot;");
  text = Edited(text, "FBXVersion",
                "FBXHeaderVersion: 1004\nOtherFlags: {\nTCDefinition: 0\n}\nFBXVersion");
  text = Edited(text, absl::StrCat("0,", kFbxFrame, ",", 2 * kFbxFrame), "0,4704000,9408000");
  const v1::Rig rig = Import("a.fbx", text).rig;
  EXPECT_NEAR(rig.clips(0).duration(), kLastFrame, 1e-6);
  EXPECT_THAT(PoseOfBone(rig, "\"hand\"", kLastFrame).position, IsAt(0, 1, 0));
}

TEST_F(FbxTest, IgnoresUserPropertiesOfAnyType) {
  const ArmFbx fbx{.arm = R"(P: "cue", "KTime", "Time", "U",46186158000
P: "tint", "ColorAndAlpha", "", "U",1,0,0,1
)"};
  EXPECT_THAT(PoseOfBone(Import("a.fbx", fbx.Text()).rig, "hand", kLastFrame).position,
              IsAt(0, 1, 0));
}

TEST_F(FbxTest, ReadsTextHoweverItWasSaved) {
  const std::string text = ArmFbx().Text();
  const std::string expected = Import("a.fbx", text).rig.SerializeAsString();
  for (const std::string& saved : {"\xEF\xBB\xBF" + text, AsUtf16(text, false),
                                   absl::StrReplaceAll(text, {{"\n", "\r\n\r\n\t"}}),
                                   absl::StrReplaceAll(text, {{"\n", "\r"}})}) {
    EXPECT_EQ(Import("A.FBX", saved).rig.SerializeAsString(), expected);
  }
}

TEST_F(FbxTest, RefusesOldAndCutOffText) {
  const std::string text = ArmFbx().Text();
  EXPECT_THAT(Refusal("a.fbx", text + ";Takes section\n;---"), HasSubstr("cut off"));
  EXPECT_THAT(Import("a.fbx", text + "; The end\n").warnings, IsEmpty());
  EXPECT_THAT(Refusal("a.fbx", Edited(text, "7400", "6100")), HasSubstr("version 6100"));
  for (size_t size = text.find("Global"); size < text.size() - 1; ++size) {
    const std::string cut = text.substr(0, size);
    EXPECT_THAT(ReadHere("a.fbx", cut).ToString(), HasSubstr("cut off")) << cut;
  }
}

TEST_F(FbxTest, ReadsBinaryOfEitherWidthAndByteOrder) {
  for (const BinaryArmFbx& fbx : {BinaryArmFbx{7000}, {7400, true}, {7500}, {7700, true}}) {
    EXPECT_THAT(PoseOfBone(Import("a.fbx", fbx.Bytes()).rig, "arm", 1).position, IsAt(1, 0, 0));
  }
  EXPECT_THAT(Refusal("a.fbx", BinaryArmFbx{6100}.Bytes()), HasSubstr("version 6100"));
  EXPECT_THAT(Refusal("a.fbx", BinaryArmFbx{.deflated = "junk"}.Bytes()), HasSubstr("damaged"));
}

TEST_F(FbxTest, RefusesBinaryThatIsCutOff) {
  const std::string bytes = BinaryArmFbx().Bytes();
  for (size_t size = 1; size < bytes.size(); ++size) {
    EXPECT_THAT(ReadHere("a.fbx", bytes.substr(0, size)).ToString(), HasSubstr("cut off")) << size;
  }
  const std::string footer =
      "\xFA\xBC" + std::string(150, '\0') + "\xEC\xE9\x0C\xE3\x75\x8F\x29\x0B";
  EXPECT_THAT(BoneNames(Import("a.fbx", bytes + footer).rig), ElementsAre("arm"));
  EXPECT_THAT(Refusal("a.fbx", bytes + footer.substr(0, 155)), HasSubstr("cut off"));
}

}  // namespace
}  // namespace posewire
