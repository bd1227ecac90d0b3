// Two-bone IK, look-at and the control that moves one bone.

#include "absl/strings/str_cat.h"
#include "tests/support/random.h"
#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

std::string Aim(const Vec3& v) {
  return absl::StrCat("{set: {goal: [", v.x, ", ", v.y, ", ", v.z, "]}}");
}

// The control $1 on the clip $0.
constexpr char kControl[] = R"({parameters: {name: goal, vector: [0, 0, 0]}, output: control,
    nodes: [{id: base, clip: {name: $0}}, {id: control, $1}]})";

constexpr Vec3 kShoulder{0.25, 1.5, 0};

std::string ArmIk(const std::string& clip, const std::string& more) {
  return Fill(kControl,
              {clip, "two_bone_ik: {input: base, end_bone: hand, target: goal, " + more + "}"});
}

TEST(TwoBoneIk, ReachesAnyTargetInRangeAndBendsTowardThePole) {
  Stage stage(ArmIk("wave", "pole: [0.25, 1.5, -3]"));
  Random random(1);
  for (int i = 0; i < 100; ++i) {
    const Vec3 direction = random.Direction();
    if (std::abs(direction.z) > 0.9) continue;
    const Vec3 target = kShoulder + direction * random.Real(0.05, 0.49);
    stage.Step(0.03, Aim(target));
    ASSERT_THAT(stage.Model("hand").position, IsNear(target, 1e-4));
    const Vec3 elbow = stage.Model("forearm").position - kShoulder;
    const Vec3 bend = NormalizedOr(elbow - direction * Dot(elbow, direction), {});
    ASSERT_THAT(bend, IsNear(NormalizedOr(direction * direction.z - kZ, {}), 2e-3));
  }
}

TEST(TwoBoneIk, PointsStraightAtATargetOutOfReach) {
  Stage stage(ArmIk("rest", "pole: [0, 1.5, -3]"));
  stage.Step(0, Aim({0.25, 90, 0}));
  EXPECT_THAT(stage.Model("hand").position, IsNear({0.25, 2, 0}));
}

TEST(TwoBoneIk, IsContinuousOutOfReachAndThroughThePole) {
  const std::vector<std::pair<Vec3, Vec3>> paths = {{{0.5, 1.5, 0.2}, {1, 1.5, 0.5}},
                                                    {{0.5, 1.5, -0.3}, {0, 1.5, -0.3}},
                                                    {{0.25, 1.75, -0.3}, {0.25, 1.25, -0.3}},
                                                    {{0.45, 1.7, -0.3}, {0.05, 1.3, -0.3}}};
  for (const auto& [from, to] : paths) {
    Stage stage(ArmIk("rest", "pole: [0.25, 1.5, -3]"));
    stage.Step(0, Aim(from));
    Transform last = stage.Model("forearm");
    for (int i = 1; i <= 500; ++i) {
      stage.Step(0, Aim(Lerp(from, to, i / 500.0)));
      const Transform elbow = stage.Model("forearm");
      ASSERT_THAT(elbow.position, IsNear(last.position, 0.025)) << "step " << i;
      ASSERT_THAT(elbow.rotation, IsRotation(last.rotation, 8)) << "step " << i;
      last = elbow;
    }
  }
}

TEST(TwoBoneIk, StaysFiniteWithTheTargetOnTheShoulderOrThePole) {
  Stage stage(ArmIk("rest", "pole: goal"));
  for (const Vec3& target : {kShoulder, Vec3{0.25, 1.5, 0.25}, Vec3{0, 1.5, 0}}) {
    stage.Step(0, Aim(target));
    EXPECT_THAT(stage.Model("hand").position, IsNear(target));
  }
}

TEST(TwoBoneIk, WithoutAPoleLeavesALimbThatIsAlreadyThere) {
  Stage plain("{output: n, nodes: {id: n, clip: {name: twist}}}");
  plain.Step(0);
  Stage stage(ArmIk("twist", ""));
  stage.Step(0, Aim(plain.Model("hand").position));
  for (const char* bone : {"arm", "forearm"})
    EXPECT_THAT(stage.Local(bone).rotation, IsRotation(plain.Local(bone).rotation));
}

TEST(TwoBoneIk, CanKeepTheEndsRotation) {
  Stage stage(ArmIk("rest", "keep_end_rotation: true"));
  stage.Step(0, Aim({0.3, 1.7, 0.2}));
  EXPECT_THAT(stage.Model("hand").rotation, IsRotation({}));
}

TEST(TwoBoneIk, ReachesUnderAMirroredAndUnevenlyScaledAncestor) {
  v1::Rig rig = TestRig();
  AddClip(rig, "odd", 1);
  AddScales(rig, "chest", {0}, {{-2, 1, 0.5}});
  Stage stage(ArmIk("odd", "pole: [0, 0, 0]"), rig);
  stage.Step(0, Aim({-0.9, 1.7, 0.1}));
  EXPECT_THAT(stage.Model("hand").position, IsNear({-0.9, 1.7, 0.1}));
}

TEST(TwoBoneIk, ReachesHoweverItsOwnBonesAreScaled) {
  Random random(2);
  const auto scale = [&] {
    return random.Vector(0.6, 1.8) * random.Pick({kUnitScale, kUnitScale, Vec3{1, -1, 1}});
  };
  for (int trial = 0; trial < 60; ++trial) {
    v1::Rig rig = TestRig();
    AddClip(rig, "stretched", 1);
    const Vec3 upper = scale();
    const Vec3 lower = scale();
    AddScales(rig, "arm", {0}, {upper});
    AddScales(rig, "forearm", {0}, {lower});
    AddRotations(rig, "forearm", {0}, {trial % 3 == 0 ? Quat{} : random.Rotation()});
    Stage stage(ArmIk("stretched", trial % 2 == 0 ? "pole: [0, 0, -3]" : ""), rig);
    const double folded = 0.25 * upper.x * std::abs(1 - lower.x);
    const double straight = 0.25 * upper.x * (1 + lower.x);
    for (int i = 0; i < 10; ++i) {
      const Vec3 target = kShoulder + random.Direction() * random.Real(folded, straight);
      stage.Step(0, Aim(target));
      ASSERT_THAT(stage.Model("hand").position, IsNear(target, 1e-4)) << trial;
    }
  }
}

TEST(TwoBoneIk, HoldsAWorldTargetAfterThisStepsRootMotion) {
  Stage stage(
      R"({clips: {name: corner, root_motion: {bone: root}}, output: ik, nodes: [{id: n, clip: {name: corner}},
      {id: ik, two_bone_ik: {input: n, end_bone: hand, target: [5.4, 1.6, 0.3], space: world}}]})");
  stage.Step(0.25, "{spawn: {apply_root_motion: true}}, {move: {position: [5, 0, 0]}}");
  EXPECT_THAT(stage.World("hand").position, IsNear({5.4, 1.6, 0.3}));
}

TEST(TwoBoneIk, NeedsTwoBonesAboveItsEnd) {
  EXPECT_THAT(CompileErrors(Fill(
                  kControl, {"a", "two_bone_ik: {input: base, end_bone: hips, target: goal}"})),
              HasSubstr("needs a parent and a grandparent"));
  EXPECT_THAT(
      CompileErrors(Fill(kControl, {"a", "two_bone_ik: {input: base, end_bone: hand, target: 1}"})),
      HasSubstr("target: must be a vector"));
}

TEST(LookAt, PointsTheBonesForwardAxisAtTheTarget) {
  Stage stage(Fill(kControl, {"lean", "look_at: {input: base, bone: head, target: goal}"}));
  stage.Step(0, Aim({3, 5, 1}));
  const Transform head = stage.Model("head");
  EXPECT_THAT(Rotate(head.rotation, kZ), IsNear(NormalizedOr(Vec3{3, 5, 1} - head.position, {})));
}

TEST(LookAt, TurnsAndThenPitchesAboutTheBonesAnimatedAxes) {
  for (const auto& [clip, animated] : {std::pair{"rest", Quat{}}, {"lean", Turn(kZ, 90)}}) {
    for (const double alpha : {1.0, 0.5}) {
      Stage stage(Fill(kControl, {clip, absl::StrCat("look_at: {input: base, bone: head, ",
                                                     "target: goal, alpha: ", alpha, "}")}));
      stage.Step(0);
      const Vec3 head = stage.Model("head").position;
      for (const double yaw : {-179, -150, -40, 0, 90, 150}) {
        for (const double pitch : {-70, 0, 20}) {
          stage.Step(0, Aim(head + Rotate(animated * Turn(kY, yaw) * Turn(kX, -pitch), kZ * 3)));
          EXPECT_THAT(stage.Model("head").rotation,
                      IsRotation(animated * Turn(kY, yaw * alpha) * Turn(kX, -pitch * alpha)));
        }
      }
    }
  }
}

TEST(LookAt, AddsNoRollAtItsLimitOnABoneWithAxesOfItsOwn) {
  const Quat axes = Turn(kZ, 90) * Turn(kX, 40);
  v1::Rig rig = TestRig();
  AddBone(rig, "eye", "head", {{}, axes});
  Stage stage(
      Fill(kControl, {"rest", "look_at: {input: base, bone: eye, target: goal, max_angle: 70}"}),
      rig);
  stage.Step(0, Aim({3, 4, -2}));
  const Quat turn = stage.Model("eye").rotation * Inverse(axes);
  EXPECT_THAT(Rotate(turn, kX).y, IsAbout(0));
  EXPECT_THAT(Rotate(turn, kZ).z, IsAbout(std::cos(70 * kRadiansPerDegree)));
}

TEST(LookAt, StopsAtItsLimitAndScalesByAlpha) {
  Stage stage(Fill(kControl, {"rest",
                              "look_at: {input: base, bone: head, target: goal, axis: [2, 0, 0], "
                              "max_angle: 40, alpha: 0.5}"}));
  stage.Step(0, Aim({0, 9, 0}));
  EXPECT_THAT(stage.Model("head").rotation, IsRotation(Turn(kZ, 20)));
}

TEST(TransformBone, UsesTheAxesOfItsSpace) {
  const std::string control =
      "transform_bone: {input: base, bone: spine, translation: [1, 0, 0], rotation: [30, 0, 0], "
      "space: $0}";
  const Quat lean = Turn(kZ, 90);
  const std::vector<std::tuple<std::string, Vec3>> spaces = {
      {"model", kX}, {"local", kY}, {"world", kZ}};
  for (const auto& [space, axis] : spaces) {
    Stage stage(Fill(kControl, {"lean", Fill(control, {space})}));
    stage.Step(0, "{move: {rotation: [0, 1, 0, 1]}}");
    EXPECT_THAT(stage.Model("spine").position, IsNear(Vec3{-0.25, 1, 0} + axis)) << space;
    EXPECT_THAT(stage.Model("spine").rotation, IsRotation(Turn(axis, 30) * lean)) << space;
  }
}

TEST(TransformBone, MovesByItsTranslationUnderAShearedParent) {
  v1::Rig rig;
  AddBone(rig, "stretched", "", {{}, {}, {2, 1, 1}});
  AddBone(rig, "sheared", "stretched", {{}, Turn(kZ, 45)});
  AddBone(rig, "tip", "sheared", {});
  for (const char* move : {"[1, 0, 0]", "[0, 1, 0]"}) {
    Stage stage(
        Fill(kControl, {"rest_pose",
                        Fill("transform_bone: {input: base, bone: tip, translation: $0}", {move})}),
        rig);
    stage.Step(0);
    EXPECT_THAT(stage.Model("tip").position, IsNear(move[1] == '1' ? kX : kY));
  }
}

TEST(TransformBone, ScalesItsDescendantsByAlpha) {
  Stage stage(
      Fill(kControl, {"rest", "transform_bone: {input: base, bone: arm, scale: 3, alpha: 0.5}"}));
  stage.Step(0);
  EXPECT_THAT(stage.Model("hand").position, IsNear({1.25, 1.5, 0}));
  EXPECT_THAT(stage.Model("hand").scale, IsNear({2, 2, 2}));
}

TEST(SkeletalControl, EmitsNothingAtAlphaZeroOrWhenItsBoneIsDropped) {
  Stage stage(
      R"({parameters: {name: alpha, float: 0}, lods: {name: far, drop: hand}, output: ik, nodes: [
      {id: n, clip: {name: rest}}, {id: ik, two_bone_ik: {input: n, end_bone: hand, target: [0, 0, 0], alpha: alpha}}]})");
  stage.Step(0);
  EXPECT_THAT(stage.Inspect().recipe(), testing::SizeIs(1));
  stage.Step(0, "{set: {alpha: 1}}");
  EXPECT_THAT(stage.Inspect().recipe(), Contains(HasSubstr("control")));
  stage.Step(0, "{set_lod: {name: far}}");
  EXPECT_THAT(stage.Inspect().recipe(), testing::SizeIs(1));
}

}  // namespace
}  // namespace posewire::test
