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

TEST_F(BvhTest, AJointMayHaveAnyChannelsAndAFileSeveralRoots) {
  options().metres_per_unit = 1;
  const v1::Rig rig = Import("a.bvh", R"(HIERARCHY
ROOT actor { OFFSET 0 0 1 CHANNELS 0
  JOINT slider { OFFSET 1 2 0 CHANNELS 3 Zrotation Yposition Xscale
    End Site tip { OFFSET 1 0 0 }
    End other tip { OFFSET 0 0 1 } } }
ROOT prop { OFFSET 0 0 0 CHANNELS 1 Xposition End Site { OFFSET 0 1 0 } }
MOTION Frames: 1 Frame Time: 1
90 5 2 7
)")
                          .rig;
  EXPECT_THAT(BoneNames(rig),
              ElementsAre("actor", "slider", "tip", "other tip", "prop", "prop_end"));
  EXPECT_THAT(PoseOfBone(rig, "tip", 0).position, IsAt(1, 7, 1));
  EXPECT_THAT(PoseOfBone(rig, "prop_end", 0).position, IsAt(7, 1, 0));
}

TEST_F(BvhTest, ARoundedFrameTimeIsThatOfItsUsualRate) {
  const std::vector<std::pair<std::string, double>> cases = {
      {"0.008333", 1.0 / 120},  {".0083333", 1.0 / 120},  {"0.016666", 1.0 / 60},
      {"0.01666700", 1.0 / 60}, {"0.033", 1.0 / 30},      {"0.033333335", 1.0 / 30},
      {"0.033367", 1.001 / 30}, {"4.16667e-2", 1.0 / 24}, {"0.04", 0.04},
      {"0.01", 0.01},           {"0.008", 0.008},         {"0.03", 0.03},
      {"0.0123", 0.0123}};
  for (const auto& [written, seconds] : cases) {
    EXPECT_FLOAT_EQ(Import("a.bvh", Edited(kWalkBvh, "0.5", written)).rig.clips(0).duration(),
                    seconds)
        << written;
  }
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
  EXPECT_THAT(Refusal("a.bvh", Edited(kWalkBvh, "3 Zrotation", "3 Zturn")),
              HasSubstr("joint \"left leg\""));
  EXPECT_THAT(Refusal("a.bvh", Edited(kWalkBvh, "OFFSET", "ORIGIN")),
              HasSubstr("unknown keyword \"ORIGIN\""));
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
