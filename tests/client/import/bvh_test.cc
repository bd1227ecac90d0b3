#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "tests/client/import/fixture.h"

namespace posewire {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kWalkBvh = R"(HIERARCHY
ROOT hips
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT left leg
  {
    OFFSET 1 0 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 -2 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 3 0 0 0 0 0 0 0
0 3 4.5 0 0 90 90 0 0
)";

using BvhTest = ImportTest;

TEST_F(BvhTest, ReadsJointsEndSitesAndOneClipNamedAfterTheFile) {
  const ImportedRig imported = Import("walk 01.bvh", kWalkBvh);
  EXPECT_THAT(BoneNames(imported.rig), ElementsAre("hips", "left leg", "left leg_end"));
  ASSERT_THAT(ClipNames(imported.rig), ElementsAre("walk 01"));
  EXPECT_EQ(imported.rig.clips(0).duration(), 0.5);
  EXPECT_THAT(PoseOfBone(imported.rig, "left leg_end", 0).position, IsAt(1, 1, 0));
  EXPECT_THAT(PoseOfBone(imported.rig, "left leg_end", 0.5).position, IsAt(0, 3, 1.5));
  EXPECT_THAT(imported.notes, Says("states no unit"));
  EXPECT_THAT(imported.warnings, IsEmpty());
}

TEST_F(BvhTest, TakesItsUnitFromTheOptions) {
  options().metres_per_unit = 0.1;
  const ImportedRig imported = Import("a.bvh", kWalkBvh);
  EXPECT_THAT(PoseOfBone(imported.rig, "left leg_end", 0.5).position, IsAt(0, 0.3, 0.15));
  EXPECT_THAT(imported.notes, ElementsAre(HasSubstr("0.1 m")));
  options().metres_per_unit = 0;
  const std::vector files = {Save("a.bvh", kWalkBvh)};
  EXPECT_FALSE(ImportAssets(files, options()).ok());
}

TEST_F(BvhTest, BesideAFileThatStatesItsUnitOnlyItIsOverridden) {
  options().metres_per_unit = 0.1;
  const ImportedRig imported = Import({Save("hero.glb", GltfBuilder().Glb(R"('nodes': [
      {'name': 'hips', 'children': [1]}, {'name': 'left leg', 'translation': [0.1, 0, 0]}])")),
                                       Save("walk.bvh", kWalkBvh)});
  EXPECT_THAT(RestOfBone(imported.rig, "left leg").position, IsAt(0.1, 0, 0));
  EXPECT_THAT(PoseOfBone(imported.rig, "left leg", 0).position, IsAt(0.1, 0.3, 0));
  EXPECT_THAT(imported.warnings, IsEmpty());
}

TEST_F(BvhTest, ReadsTextHoweverItWasSaved) {
  const std::string text = kWalkBvh;
  const std::string expected = Import("a.bvh", text).rig.SerializeAsString();
  for (const std::string& saved :
       {"\xEF\xBB\xBF" + text, AsUtf16(text, false), AsUtf16(text, true), "\n\n" + text,
        absl::StrReplaceAll(text, {{"\n", "\r\n\r\n"}, {" ", "\t"}}),
        absl::StrReplaceAll(text, {{"\n", "\r"}, {" ", "\u00A0"}}),
        absl::StrReplaceAll(text, {{".", ","}, {": ", ":"}, {"hips\n{", "hips{"}}),
        absl::AsciiStrToLower(text), text.substr(0, text.size() - 1)}) {
    EXPECT_EQ(Import("a.BVH", saved).rig.SerializeAsString(), expected) << saved;
  }
}

TEST_F(BvhTest, JointsThatShareANameKeepTheirOwnMotion) {
  const v1::Rig rig = Import("a.bvh", Edited(kWalkBvh, "left leg", "hips")).rig;
  EXPECT_THAT(BoneNames(rig), ElementsAre("hips", "hips_2", "hips_end"));
  EXPECT_THAT(PoseOfBone(rig, "hips_end", 0.5).position, IsAt(0, 3, 1.5));
}

TEST_F(BvhTest, WarnsOfFramesBeyondItsCount) {
  const ImportedRig imported = Import("a.bvh", Edited(kWalkBvh, "Frames: 2", "Frames: 1"));
  EXPECT_EQ(imported.rig.clips(0).duration(), 0);
  EXPECT_THAT(imported.warnings, Says("9 values after its 1 frames"));
  EXPECT_THAT(Import("a.bvh", Edited(kWalkBvh, "Frames: 2", "Frames: 0")).rig.clips(), IsEmpty());
}

TEST_F(BvhTest, RefusesAFileCutBeforeItsLastValue) {
  const std::string text = kWalkBvh;
  for (size_t size = text.find("ROOT"); size < text.size() - 1; ++size) {
    const std::string cut = text.substr(0, size);
    EXPECT_THAT(ReadHere("a.bvh", cut).ToString(), HasSubstr("cut off")) << cut;
  }
}

TEST_F(BvhTest, RefusesWhatItWouldMisread) {
  EXPECT_THAT(Refusal("a.bvh", Edited(kWalkBvh, "4.5", "nan")), HasSubstr("frame 2 holds \"nan\""));
  EXPECT_THAT(Refusal("a.bvh", Edited(kWalkBvh, "0.5", "-1")), HasSubstr("Frame Time"));
  EXPECT_THAT(Refusal("a.bvh", Edited(kWalkBvh, "3 Zrotation", "3 Zposition")),
              HasSubstr("joint \"left leg\""));
  EXPECT_THAT(Refusal("a.bvh", Edited(kWalkBvh, "OFFSET", "ORIGIN")),
              HasSubstr("read: Unknown keyword \"ORIGIN\""));
}

TEST_F(BvhTest, RefusesALastNumberThatIsCutShort) {
  const std::string header = Edited(kWalkBvh, "Frames: 2", "Frames: 3");
  const std::string text = header.substr(0, header.find("0 3 0")) +
                           "0 0 0 0 0 0 0 0 0\n"
                           "0 3.5 0.00 0.00 0.00 0.00 0.00 0.00 0.00\n"
                           "0.00 3.00 4.50 0.00 0.00 0.00 0.00 0.00 45.25";
  EXPECT_THAT(Import("a.bvh", text).warnings, IsEmpty());
  for (size_t lost = 1; lost <= 5; ++lost) {
    EXPECT_THAT(Refusal("a.bvh", text.substr(0, text.size() - lost)), HasSubstr("cut off"));
  }
}

TEST_F(BvhTest, RefusesFramesThatAreWiderThanTheChannels) {
  const std::string text = Edited(Edited(kWalkBvh, "0 3 0 ", "0 3 0 1 "), "0 3 4.5", "0 3 4.5 1");
  EXPECT_THAT(Refusal("a.bvh", text), HasSubstr("has 10 values, but its joints have 9 channels"));
}

}  // namespace
}  // namespace posewire
