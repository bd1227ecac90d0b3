// Spaces, transforms, blending, weights and time.
#include <cstring>

#include "core/runtime/math/time.h"

#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::string Playing(const std::string& clip) {
  return Fill("{nodes: {id: play, clip: {name: $0}}, output: play}", {clip});
}

std::string Blending(const std::string& a, const std::string& b, const std::string& weight) {
  return Fill(R"(
    nodes:
      - {id: first, clip: {name: $0}}
      - {id: second, clip: {name: $1}}
      - {id: mix, blend: {a: first, b: second, weight: $2}}
    output: mix)",
              {a, b, weight});
}

// Three bones in a line along X, the middle one turned about Z.
v1::Rig ScaledChain(const Vec3& base_scale, double degrees) {
  v1::Rig rig;
  AddBone(rig, "base", "", {{}, {}, base_scale});
  AddBone(rig, "middle", "base", {kX, Turn(kZ, degrees)});
  AddBone(rig, "tip", "middle", {kX});
  AddClip(rig, "rest", 1);
  return rig;
}

TEST(Conventions, LocalIsRelativeToTheParentModelToTheCharacterAndWorldToTheOrigin) {
  Stage stage(Playing("lean"));
  stage.Step(0, "{move: {position: [10, 0, 0], rotation: [0, 1, 0, 1]}}");
  EXPECT_THAT(stage.Local("head").position, IsNear({0, 0.25, 0}));
  EXPECT_THAT(stage.Local("head").rotation, IsRotation({}));
  EXPECT_THAT(stage.Model("head").position, IsNear({-0.75, 1, 0}));
  EXPECT_THAT(stage.Model("head").rotation, IsRotation(Turn(kZ, 90)));
  EXPECT_THAT(stage.World("head").position, IsNear({10, 1, 0.75}));
  EXPECT_THAT(stage.World("head").rotation, IsRotation(Turn(kY, 90) * Turn(kZ, 90)));
}

TEST(Conventions, APoseQueryDefaultsToEveryBoneInModelSpace) {
  Stage stage(Playing("rest"));
  stage.Step(0, "{move: {position: [10, 0, 0]}}");
  const v1::Pose pose = stage.Ask("{pose: {character: 1}}").pose();
  const v1::Rig rig = TestRig();
  ASSERT_EQ(pose.bones_size(), rig.bones_size());
  for (int i = 0; i < rig.bones_size(); ++i) EXPECT_EQ(pose.bones(i).name(), rig.bones(i).name());
  EXPECT_THAT(ToTransform(pose.bones(BoneIndex(rig, "hand"))).position, IsNear({0.75, 1.5, 0}));
}

TEST(Conventions, UnevenScaleActsAlongTheParentsAxes) {
  Stage stage(Playing("rest"), ScaledChain({2, 3, 1}, 90));
  stage.Step(0);
  const Transform tip = stage.Model("tip");
  EXPECT_THAT(tip.position, IsNear({2, 3, 0}));
  EXPECT_THAT(tip.rotation, IsRotation(Turn(kZ, 90)));
  EXPECT_THAT(tip.scale, IsNear({3, 2, 1}));
}

TEST(Conventions, AMirroredBoneHasANegativeXScale) {
  Stage stage(Playing("rest"), ScaledChain({1, -1, 1}, 90));
  stage.Step(0);
  const Transform tip = stage.Model("tip");
  EXPECT_THAT(tip.position, IsNear({1, -1, 0}));
  EXPECT_THAT(tip.scale, IsNear({-1, 1, 1}));
  EXPECT_THAT(ToAffine(tip).x, IsNear(-kY));
  EXPECT_THAT(ToAffine(tip).y, IsNear(-kX));
}

TEST(Conventions, UnderShearPositionsAreExactAndAMatrixGivesTheRest) {
  Stage stage(Playing("rest"), ScaledChain({2, 1, 1}, 45));
  stage.Step(0);
  const double half = std::sqrt(0.5);
  EXPECT_THAT(stage.Model("tip").position, IsNear({2 + 2 * half, half, 0}));
  const v1::QueryResult result = stage.Ask("{packed_poses: {bones: tip, encoding: matrices}}");
  const std::string& data = result.packed_poses().batches().at(0).data();
  std::vector<float> m(12);
  ASSERT_EQ(data.size(), 48);
  std::memcpy(m.data(), data.data(), data.size());
  EXPECT_THAT((Vec3{m[0], m[1], m[2]}), IsNear({2 * half, half, 0}));
  EXPECT_THAT((Vec3{m[3], m[4], m[5]}), IsNear({-2 * half, half, 0}));
  EXPECT_THAT((Vec3{m[6], m[7], m[8]}), IsNear(kZ));
}

TEST(Conventions, BlendIsLinearInLocalSpaceWithNormalisedRotations) {
  v1::Rig rig = TestRig();
  AddClip(rig, "far", 1);
  AddPositions(rig, "arm", {0}, {{0.25, 4, 0}});
  AddRotations(rig, "arm", {0}, {Turn(kZ, 120)});
  AddScales(rig, "arm", {0}, {{5, 1, -3}});
  Stage stage(Blending("rest", "far", "0.25"), rig);
  stage.Step(0);
  const Transform arm = stage.Local("arm");
  EXPECT_THAT(arm.position, IsNear({0.25, 1, 0}));
  EXPECT_THAT(arm.scale, IsNear({2, 1, 0}));
  // 2 atan(0.25 sin 60 / (0.75 + 0.25 cos 60)), where constant speed would give 30.
  EXPECT_THAT(arm.rotation, IsRotation(Turn(kZ, 27.796)));
  EXPECT_THAT(stage.Local("forearm").position, IsNear({0.25, 0, 0}));
}

TEST(Conventions, BlendTakesTheShorterArc) {
  v1::Rig rig = TestRig();
  AddClip(rig, "left", 1);
  AddRotations(rig, "head", {0}, {Turn(kY, 170)});
  AddClip(rig, "right", 1);
  AddRotations(rig, "head", {0}, {Turn(kY, -170)});
  Stage stage(Blending("left", "right", "0.5"), rig);
  stage.Step(0);
  EXPECT_THAT(stage.Local("head").rotation, IsRotation(Turn(kY, 180)));
}

TEST(Conventions, WhatAClipDoesNotAnimateHoldsItsRestTransform) {
  v1::Rig rig = ScaledChain({2, 2, 2}, 30);
  AddClip(rig, "slide", 1);
  AddPositions(rig, "middle", {0}, {kY});
  Stage stage(Playing("slide"), rig);
  stage.Step(0.5);
  EXPECT_THAT(stage.Local("base").scale, IsNear({2, 2, 2}));
  EXPECT_THAT(stage.Local("middle").rotation, IsRotation(Turn(kZ, 30)));
  EXPECT_THAT(stage.Local("tip").position, IsNear(kX));
}

TEST(Conventions, AWeightIsRelevantOnlyAboveTheThreshold) {
  for (const auto& [weight, samples] : {std::pair{"0.00001", 0}, std::pair{"0.0000101", 1}}) {
    Stage stage(Blending("a", "b", weight));
    stage.Step(0.25);
    EXPECT_EQ(stage.SampleCount("b"), samples) << weight;
  }
}

TEST(Conventions, CommonTickRatesNeverDrift) {
  for (const int rate : {24, 25, 30, 60, 64, 120, 128, 144}) {
    Stage stage(R"(
      clips: {name: one, notifies: {name: wrap, time: 1}}
      nodes: {id: play, clip: {name: one, start_time: 0.5}}
      output: play)");
    stage.Step(0.5);
    stage.Steps(rate - 1, 1.0 / rate);
    EXPECT_THAT(stage.Notifies(), IsEmpty()) << rate;
    stage.Step(1.0 / rate);
    EXPECT_THAT(stage.Notifies(), ElementsAre("wrap")) << rate;
    EXPECT_EQ(stage.session().seconds(), 1.5);
  }
}

TEST(Conventions, AClockAdvancesByDtTimesRateRoundedToNearest) {
  const auto crosses_in_one_unit = [](const std::string& rate) {
    Stage stage(Fill(R"(
      clips: {name: one, notifies: {name: near, time: 1.4172335600907e-9}}
      nodes: {id: play, clip: {name: one, rate: $0}}
      output: play)",
                     {rate}));
    stage.Step(0.6 / kSecond);  // Itself rounded to one unit.
    return !stage.Notifies().empty();
  };
  EXPECT_FALSE(crosses_in_one_unit("0.4"));
  EXPECT_TRUE(crosses_in_one_unit("0.6"));
}

TEST(Conventions, AnAssetsFloatDurationIsTheNearbyMultipleOfOneSixHundredth) {
  for (const double seconds : {1.3, 1.1}) {  // As floats, one falls short and one is over.
    v1::Rig rig = TestRig();
    AddClip(rig, "odd", static_cast<float>(seconds));
    Stage stage(R"(
      clips: {name: odd, notifies: {name: wrap, time: 0}}
      nodes: {id: play, clip: {name: odd}}
      output: play)",
                rig);
    stage.Step(0);
    stage.Step(seconds - 1.0 / kSecond);
    EXPECT_THAT(stage.Notifies(), IsEmpty());
    stage.Step(1.0 / kSecond);
    EXPECT_THAT(stage.Notifies(), ElementsAre("wrap"));
  }
}

TEST(ClipNode, LoopsFromTimeZeroAtRateOneByDefault) {
  Stage stage(Playing("one"));
  stage.Step(0.25);
  EXPECT_THAT(stage.Time("one"), IsAbout(0.25));
  stage.Step(3.5);
  EXPECT_THAT(stage.Time("one"), IsAbout(0.75));
}

TEST(ClipNode, WrapsBackwardFromItsStartTime) {
  Stage stage(Playing("one, rate: -2, start_time: 0.25"));
  stage.Step(0.75);
  EXPECT_THAT(stage.Time("one"), IsAbout(0.75));
}

TEST(ClipNode, OneThatDoesNotLoopHoldsAtEitherEnd) {
  Stage stage(R"(
    parameters: {name: speed, float: 1}
    nodes: {id: play, clip: {name: one, loop: false, rate: speed}}
    output: play)");
  stage.Step(5);
  EXPECT_THAT(stage.Time("one"), IsAbout(1));
  stage.Step(0.25, "{set: {speed: -1}}");
  EXPECT_THAT(stage.Time("one"), IsAbout(0.75));
  stage.Step(5);
  EXPECT_THAT(stage.Time("one"), IsAbout(0));
}

TEST(ClipNode, AClipOfNoLengthLoopsOnItsOnePose) {
  Stage stage(Playing("still"));
  stage.Steps(2, 0.5);
  EXPECT_THAT(stage.Model("head").position, IsNear({0, 1.75, 1}));
}

TEST(BlendNode, ClampsItsWeight) {
  for (const auto& [weight, share] : {std::pair{"-3", 0.0}, {"0.25", 0.25}, {"7", 1.0}}) {
    Stage stage(Blending("a", "b", weight));
    stage.Step(0.25);
    EXPECT_THAT(stage.Weight("a"), IsAbout(1 - share));
    EXPECT_THAT(stage.Weight("b"), IsAbout(share));
  }
}

}  // namespace
}  // namespace posewire::test
