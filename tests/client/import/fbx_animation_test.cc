#include <cmath>

#include "absl/strings/str_cat.h"
#include "core/runtime/math/portable.h"
#include "tests/client/import/fixture.h"
#include "tests/support_assets/fbx_builder.h"

namespace posewire {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class FbxAnimationTest : public ImportTest {
 protected:
  // Centimetres that the arm has slid at each frame, if its curve drives that.
  std::vector<double> Slid(ArmFbx fbx, const std::vector<double>& frames) const {
    fbx.property = "Lcl Translation";
    const ImportedRig imported = Import("a.fbx", fbx.Text());
    EXPECT_THAT(imported.warnings, IsEmpty());
    std::vector<double> slid;
    slid.reserve(frames.size());
    for (const double frame : frames) {
      slid.push_back(100 * PlayedBone(imported.rig, "arm", frame / 30).position.z);
    }
    return slid;
  }

  Vec3 Hand(const ArmFbx& fbx, double frame) const {
    return PlayedBone(Import("a.fbx", fbx.Text()).rig, "hand", frame / 30).position;
  }

  static testing::Matcher<const std::vector<double>&> Are(const std::vector<double>& values) {
    return testing::Pointwise(testing::DoubleNear(0.02), values);
  }

  static testing::Matcher<Vec3> IsTurned(double degrees) {
    return IsAt(std::cos(degrees * kRadiansPerDegree), std::sin(degrees * kRadiansPerDegree), 0,
                1e-3);
  }

  // From 0 to 16 cm in 40 frames.
  static ArmFbx Ramp(const std::string& curve) {
    return {.frames = {0, 40}, .values = "0,16", .curve = curve};
  }
};

TEST_F(FbxAnimationTest, CubicKeysFollowTheirStatedSlopes) {
  EXPECT_THAT(Slid(Ramp(FbxKeysOfKind(0x408)), {10, 20, 30, 5.5}), Are({2.5, 8, 13.5, 0.824}));
  // A slope of 90 a second adds 90 * 4/3 / 8 half way. It is written as a float, or as its bits.
  for (const char* data : {"90.0,0,0,0", "1119092736,0,0,0"}) {
    EXPECT_THAT(Slid(Ramp(FbxKeysOfKind(0x408, data)), {20}), Are({23}));
  }
}

TEST_F(FbxAnimationTest, WeightedHandlesStretchTime) {
  // With weights of 0.9 and 0.1, the curve's middle is at (3 * 0.9 + 3 * 0.9 + 1) / 8 of its time.
  const std::string weights = absl::StrCat("0,0,", 9000 + 1000 * 65536, ",0");
  EXPECT_THAT(Slid(Ramp(FbxKeysOfKind(0x3000408, weights)), {32}), Are({8}));
}

TEST_F(FbxAnimationTest, AutomaticAndTcbSlopesComeFromTheNeighbours) {
  const auto middle = [&](const char* values, int flags, const char* data = "0,0,0,0") {
    return Slid({.frames = {0, 30, 60}, .values = values, .curve = FbxKeysOfKind(flags, data)},
                {15});
  };
  // Half way, a cubic is an eighth of the difference of its slopes above its chord.
  EXPECT_THAT(middle("0,8,32", 0x108), Are({4 + (8 - 16) / 8.0}));
  EXPECT_THAT(middle("0,8,8", 0x1108), Are({4 + (8 - 0) / 8.0}));
  EXPECT_THAT(middle("0,8,88", 0x6108), Are({4 + (0 - 24) / 8.0}));
  EXPECT_THAT(middle("0,8,32", 0x208, "0.5,0,0,0"), Are({4 + (4 - 8) / 8.0}));
}

TEST_F(FbxAnimationTest, SteppedKeysJumpAtOrJustAfterAKey) {
  EXPECT_THAT(Slid(Ramp(FbxKeysOfKind(2)), {0, 39.9, 40}), Are({0, 0, 16}));
  EXPECT_THAT(Slid(Ramp(FbxKeysOfKind(0x102)), {0, 0.1, 40}), Are({0, 16, 16}));
}

TEST_F(FbxAnimationTest, CurvesGoOnOutsideTheirKeys) {
  const auto beyond = [&](const char* type, int repeats = -1) {
    const std::string rule =
        absl::StrCat("-Extrapolation: {\nType: ", type, "\nRepetition: ", repeats, "\n}\n");
    ArmFbx fbx = Ramp("Pre" + rule + "Post" + rule);
    fbx.take = FbxTakeOfFrames(-40, 120);
    return Slid(fbx, {10, 90, 130});
  };
  EXPECT_THAT(beyond("C"), Are({0, 16, 16}));
  EXPECT_THAT(beyond("K"), Are({-12, 20, 36}));
  EXPECT_THAT(beyond("R"), Are({4, 4, 4}));
  EXPECT_THAT(beyond("M"), Are({12, 12, 4}));
  EXPECT_THAT(beyond("A"), Are({-12, 20, 36}));
  EXPECT_THAT(beyond("A", 1), Are({-12, 20, 32}));
}

TEST_F(FbxAnimationTest, ATakeMayStartAndEndBetweenKeys) {
  ArmFbx fbx = Ramp("");
  fbx.take = FbxTakeOfFrames(10, 25);
  EXPECT_THAT(Slid(fbx, {0, 15, 30}), Are({4, 10, 10}));
  EXPECT_EQ(Import("a.fbx", fbx.Text()).rig.clips(0).duration(), 0.5);
}

TEST_F(FbxAnimationTest, DistantKeysTurnTheLongWayAndBakedOnesTheShort) {
  EXPECT_THAT(Hand({.frames = {0, 40}, .values = "0,720"}, 5), IsTurned(90));
  EXPECT_THAT(Hand({.values = "170,178,-174"}, 1.5), IsTurned(182));
  EXPECT_THAT(Hand({.values = "170,178,-174", .curve = FbxKeysOfKind(0x108)}, 0.5), IsTurned(174));
}

TEST_F(FbxAnimationTest, AnAxisWithoutKeysHasTheTakesValueOrElseItsOwn) {
  const std::string tilted = FbxPropertyLine("Lcl Rotation", "0,90,0");
  EXPECT_THAT(Hand({.arm = tilted}, 0), IsAt(0, 0, -1));
  EXPECT_THAT(Hand({.arm = tilted, .curve_node = FbxPropertyLine("d|Y", "180")}, 0),
              IsAt(-1, 0, 0));
}

TEST_F(FbxAnimationTest, PivotsAndOrientationsMayMove) {
  EXPECT_THAT(Hand({.property = "PreRotation"}, 2), IsTurned(90));
  EXPECT_THAT(Hand({.property = "RotationOffset"}, 2), IsAt(1, 0, 0.9));
}

TEST_F(FbxAnimationTest, LayersAddMixOrReplace) {
  const std::string half = FbxPropertyLine("Weight", "50");
  const auto turned = [&](const std::string& layer, const char* degrees = "0,0,40") {
    return Hand(ArmFbx().AddLayer(layer, "Lcl Rotation", degrees), 2);
  };
  EXPECT_THAT(turned(""), IsTurned(130));
  EXPECT_THAT(turned(half), IsTurned(110));
  EXPECT_THAT(turned(FbxPropertyLine("BlendMode", "1")), IsTurned(40));
  EXPECT_THAT(turned(half + FbxPropertyLine("BlendMode", "2")), IsTurned(65));
  EXPECT_THAT(turned(FbxPropertyLine("Mute", "1")), IsTurned(90));
  EXPECT_THAT(turned("", "0,90,0"), IsAt(0, 0, -1));
}

TEST_F(FbxAnimationTest, LayersAccumulateAsWholesOrByChannel) {
  const std::string half = FbxPropertyLine("Weight", "50");
  const auto scaled = [&](const std::string& layer) {
    return Hand(ArmFbx().AddLayer(layer, "Lcl Scaling", "9,9,9"), 0);
  };
  EXPECT_THAT(scaled(half), IsAt(3, 0, 0));
  EXPECT_THAT(scaled(half + FbxPropertyLine("ScaleAccumulationMode", "1")), IsAt(5.5, 0, 0));

  // A quarter turn about X, and then the layer's about Z: after it, or before it as a whole.
  const auto turned = [&](const std::string& layer) {
    return Hand(ArmFbx{.axis = "X"}.AddLayer(layer, "Lcl Rotation", "0,0,90"), 2);
  };
  EXPECT_THAT(turned(FbxPropertyLine("RotationAccumulationMode", "1")), IsAt(0, 1, 0));
  EXPECT_THAT(turned(""), IsAt(0, 0, 1));
}

TEST_F(FbxAnimationTest, ALayersWeightMayHaveACurve) {
  ArmFbx fbx;
  fbx.AddLayer("", "Lcl Translation", "0,0,100");
  fbx.objects += "AnimationCurveNode: 7, \"AnimCurveNode::\", \"\" {\n}\n";
  fbx.connections += "C: \"OP\",7,100, \"Weight\"\nC: \"OP\",6,7, \"d|Weight\"\n";
  EXPECT_THAT(Hand(fbx, 2), IsAt(0, 1, 0.9));
}

TEST_F(FbxAnimationTest, BlendShapesBecomeCurvesAndRestAtTheirOwnWeight) {
  const std::string still = ArmFbx{.axis = "X"}.AddMesh("", "80").Text();
  const auto smile = [&](const std::string& text) {
    const v1::CurveTrack curve = Import("a.fbx", text).rig.clips().at(0).curves().at(0);
    EXPECT_EQ(curve.name(), "smile");
    return curve.keys().values();
  };
  EXPECT_THAT(smile(still), ElementsAre(0.8F));
  EXPECT_THAT(smile(Edited(still, "5,1, \"Lcl Rotation", "5,25, \"DeformPercent")),
              ElementsAre(0, 0.45F, 0.9F));
}

TEST_F(FbxAnimationTest, RefusesDamagedCurvesByCause) {
  const auto refusal = [&](const ArmFbx& fbx) { return Refusal("a.fbx", fbx.Text()); };
  EXPECT_THAT(refusal({.values = "0,nan,9"}),
              HasSubstr(R"(the "Lcl Rotation" of "arm" has a key)"));
  EXPECT_THAT(refusal({.values = "0,9"}), HasSubstr("do not match"));
  EXPECT_THAT(refusal({.frames = {0, 2, 1}}), HasSubstr("after one at"));
  EXPECT_THAT(refusal({.arm = FbxPropertyLine("PreRotation", "nan,0,0")}), HasSubstr("\"arm\""));
  EXPECT_THAT(refusal({.take = FbxTakeOfFrames(0, 200'000)}), HasSubstr("up to 3600 s"));
}

TEST_F(FbxAnimationTest, WorkGoesWithTheKeysAndNotWithTheTakesLength) {
  ArmFbx hour{.frames = {0, 1, 108'000}, .property = "Lcl Translation"};
  EXPECT_EQ(Import("a.fbx", hour.Text()).rig.clips(0).tracks(0).keys().times_size(), 3);

  hour.take = FbxTakeOfFrames(0, 108'000);
  hour.curve = "Post-Extrapolation: {\nType: R\n}\n";
  const std::string flicker = Edited(
      hour.Text(), absl::StrCat("0,", kFbxFrame, ",", 108'000 * kFbxFrame), "0,1000000,2000000");
  EXPECT_THAT(Refusal("a.fbx", flicker), HasSubstr("far more data"));
}

}  // namespace
}  // namespace posewire
