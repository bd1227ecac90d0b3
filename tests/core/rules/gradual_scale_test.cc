// gradual_scale_joints and its curves.
#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using ::testing::HasSubstr;

// From 2 at the start of the chain to 6 at its end.
constexpr char kRamp[] = "curve: {keys: [{time: 0, value: 2}, {time: 2, value: 6}]}";

std::string Growing(const std::string& fields, const std::string& output = "grow") {
  return Fill(R"(
    parameters: {name: x, float: 0}
    lods: {name: far, drop: forearm}
    hitboxes: {name: fist, bone: hand, sphere: {radius: 0.1}}
    nodes:
      - {id: play, clip: {name: twist}}
      - {id: grow, gradual_scale_joints: {input: play, $0}}
      - {id: again, gradual_scale_joints: {input: grow, $0}}
      - {id: mix, blend: {a: play, b: grow, weight: 0.25}}
    output: $1)",
              {fields, output});
}

// The ramp along spine (0), chest (1), head and arm (2), forearm (3) and hand (4).
std::string SpineRamp(const std::string& more = "", const std::string& output = "grow") {
  return Growing(Fill("chain_start: spine, $0, $1", {kRamp, more}), output);
}

void ExpectFactors(Stage& stage, const std::vector<double>& by_depth) {
  const Strings chain = {"spine", "chest", "arm", "forearm", "hand"};
  for (size_t depth = 0; depth < chain.size(); ++depth) {
    EXPECT_THAT(stage.Model(chain[depth]).scale, IsNear(kUnitScale * by_depth[depth]))
        << chain[depth];
  }
  EXPECT_THAT(stage.Model("head").scale, IsNear(kUnitScale * by_depth[2]));
  EXPECT_THAT(stage.Model("hips").scale, IsNear(kUnitScale));
}

void ExpectFactors(const std::string& graph, const std::vector<double>& by_depth) {
  Stage stage(graph);
  stage.Step(0);
  ExpectFactors(stage, by_depth);
}

// The curve's values at five even times from 0 to its last key.
void ExpectCurve(const std::string& keys, const std::vector<double>& values) {
  ExpectFactors(Growing("chain_start: spine, curve: {keys: [" + keys + "]}"), values);
}

TEST(GradualScale, ADepthThatLandsOnAKeyGetsItDespiteRounding) {
  ExpectFactors(Growing(R"(chain_start: spine, maximum_depth: 3, curve: {keys: [
      {time: 0, value: 1, interpolation: constant}, {time: 0.1, value: 2, interpolation: constant},
      {time: 0.2, value: 3, interpolation: constant}, {time: 0.3, value: 4}]})"),
                {1, 2, 3, 4, 1});
}

TEST(GradualScale, TheCurveSpansTheDeepestBranch) { ExpectFactors(SpineRamp(), {2, 3, 4, 5, 6}); }

TEST(GradualScale, ASmallerMaximumDepthEndsTheCurveEarly) {
  ExpectFactors(SpineRamp("maximum_depth: 2"), {2, 4, 6, 1, 1});
  ExpectFactors(SpineRamp("maximum_depth: 9"), {2, 3, 4, 5, 6});
}

TEST(GradualScale, ContinuousScaleGivesDeeperBonesTheLastFactor) {
  ExpectFactors(SpineRamp("maximum_depth: 2, continuous_scale: true"), {2, 4, 6, 6, 6});
}

TEST(GradualScale, ADepthOfZeroReadsTheCurveAtZero) {
  ExpectFactors(SpineRamp("maximum_depth: 0"), {2, 1, 1, 1, 1});
  ExpectFactors(SpineRamp("maximum_depth: 0, continuous_scale: true"), {2, 2, 2, 2, 2});
  ExpectFactors(Growing(Fill("chain_start: hand, $0", {kRamp})), {1, 1, 1, 1, 2});
}

TEST(GradualScale, MaximumDepthMayChangeAtRunTime) {
  Stage stage(SpineRamp("maximum_depth: x"));
  stage.Step(0, "{set: {x: 1.9}}");
  ExpectFactors(stage, {2, 6, 1, 1, 1});
  stage.Step(0, "{set: {x: -1}}");
  ExpectFactors(stage, {2, 3, 4, 5, 6});
  EXPECT_THAT(stage.Model("chest", "tick: 1").scale, IsNear({6, 6, 6}));
}

TEST(GradualScale, DepthsComeFromTheFullSkeletonAtAnyLod) {
  Stage stage(SpineRamp());
  stage.Step(0, "{set_lod: {name: far}}");
  EXPECT_THAT(stage.Model("arm").scale, IsNear({4, 4, 4}));
}

TEST(GradualScale, AlphaMovesTheFactorTowardOne) {
  ExpectFactors(SpineRamp("alpha: 0.5"), {1.5, 2, 2.5, 3, 3.5});
  ExpectFactors(SpineRamp("alpha: 7"), {2, 3, 4, 5, 6});
  ExpectFactors(SpineRamp("alpha: -1"), {1, 1, 1, 1, 1});
}

TEST(GradualScale, MaskedAxesAreLeftAlone) {
  for (const auto& [masks, scale] : {std::pair{"mask_x: true", Vec3{1, 6, 6}},
                                     {"mask_y: true", Vec3{6, 1, 6}},
                                     {"mask_z: true, mask_x: true", Vec3{1, 6, 1}}}) {
    Stage stage(SpineRamp(masks));
    stage.Step(0);
    EXPECT_THAT(stage.Model("hand").scale, IsNear(scale)) << masks;
  }
}

TEST(GradualScale, NoBoneMovesOrTurnsEvenAtAFactorOfZero) {
  Stage plain(SpineRamp("", "play"));
  plain.Step(0);
  for (const std::string& graph :
       {SpineRamp("mask_y: true"),
        Growing("chain_start: spine, curve: {keys: {time: 0, value: 0}}")}) {
    Stage stage(graph);
    stage.Step(0);
    for (const char* bone : {"spine", "chest", "head", "hand"}) {
      EXPECT_THAT(stage.Model(bone).position, IsNear(plain.Model(bone).position, 1e-5)) << bone;
      EXPECT_THAT(stage.Model(bone).rotation, IsRotation(plain.Model(bone).rotation)) << bone;
    }
  }
}

TEST(GradualScale, MultipliesTheScaleThatTheBoneAlreadyHas) {
  v1::Rig rig = TestRig();
  rig.mutable_bones(BoneIndex(rig, "hips"))->mutable_scale()->set_y(0.5);
  Stage stage(SpineRamp(), rig);
  stage.Step(0);
  EXPECT_THAT(stage.Model("chest").scale, IsNear({3, 1.5, 3}));
  ExpectFactors(SpineRamp("", "again"), {4, 9, 16, 25, 36});
}

TEST(GradualScale, ALocalQueryReportsItApart) {
  Stage stage(SpineRamp());
  stage.Step(0);
  EXPECT_THAT(stage.Local("chest").scale, IsNear(kUnitScale));
  EXPECT_THAT(stage.Local("chest").position, IsNear({0, 0.25, 0}));
  EXPECT_THAT(stage.OwnScale("chest"), IsNear({3, 3, 3}));
}

TEST(GradualScale, LaterBlendsMixItLinearly) {
  ExpectFactors(SpineRamp("", "mix"), {1.25, 1.5, 1.75, 2, 2.25});
}

TEST(GradualScale, HitboxesGrowWithIt) {
  Stage stage(SpineRamp());
  stage.Step(0);
  auto query = FromYaml<v1::Query>("{overlap: {radius: 10, center: [0, 5, 0]}}");
  const double to_hand = Length(stage.Model("hand").position - Vec3{0, 5, 0});
  EXPECT_THAT(stage.Ask(query).overlap().hits().at(0).distance(), IsAbout(to_hand - 0.6));
}

TEST(GradualScale, AnUnknownBoneOrAnEmptyCurveIsACompileError) {
  EXPECT_THAT(CompileErrors(Growing(Fill("chain_start: spien, $0", {kRamp}))),
              HasSubstr("did you mean \"spine\""));
  EXPECT_THAT(CompileErrors(Growing("chain_start: spine, curve: {}")), HasSubstr("curve"));
  EXPECT_THAT(CompileErrors(Growing("chain_start: spine")), HasSubstr("curve"));
}

TEST(Curves, TheLeftKeyGovernsASegment) {
  ExpectCurve(
      "{time: 0, value: 1, interpolation: constant}, {time: 2, value: 3}, "
      "{time: 4, value: 5, interpolation: constant}",
      {1, 1, 3, 4, 5});
}

TEST(Curves, HoldTheirFirstValueBeforeTheirKeys) {
  ExpectCurve("{time: 2, value: 3}, {time: 4, value: 0}", {3, 3, 3, 1.5, 0});
}

TEST(Curves, CubicTangentsAreInValuePerSecond) {
  // Hermite over 4 s: at the middle, the mean plus 4 (leave - arrive) / 8.
  ExpectCurve(
      "{time: 0, value: 1, interpolation: cubic, leave_tangent: 2, arrive_tangent: 9}, "
      "{time: 4, value: 1, arrive_tangent: -1, leave_tangent: 9}",
      {1, 2.3125, 2.5, 1.9375, 1});
}

TEST(Curves, AMissingTangentIsTheSlopeBetweenNeighboursAndZeroAtTheEnds) {
  // The middle key's slope is (9 - 1) / 4.
  ExpectCurve(
      "{time: 0, value: 1, interpolation: cubic}, "
      "{time: 2, value: 3, interpolation: cubic}, {time: 4, value: 9}",
      {1, 1.5, 3, 6.5, 9});
}

}  // namespace
}  // namespace posewire::test
