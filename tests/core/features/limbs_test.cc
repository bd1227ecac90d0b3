// IK to a bone of the same pose, foot placement, and orientation and stride warping.

#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using testing::HasSubstr;

// With a second, bent leg whose ankle is 0.1 m up. In `step` the root travels 0.4 m along Z in a
// second while that foot stays where it is.
v1::Rig TwoLegs() {
  v1::Rig rig = TestRig();
  AddBone(rig, "thigh2", "hips", {{-0.125, 0, 0}});
  AddBone(rig, "shin2", "thigh2", {{0, -0.45, 0.2}});
  AddBone(rig, "foot2", "shin2", {{0, -0.45, -0.2}});
  AddClip(rig, "step", 1);
  AddPositions(rig, "root", {0, 1}, {{}, {0, 0, 0.4}});
  AddPositions(rig, "thigh2", {0, 1}, {{-0.125, 0, 0.2}, {-0.125, 0, -0.2}});
  return rig;
}

Stage With(const std::string& clip, const std::string& nodes, const std::string& more = "") {
  return Stage(Fill(R"({clips: {name: step, root_motion: {bone: root}}, $2
                        nodes: [{id: in, clip: {name: $0}}, $1], output: out})",
                    {clip, nodes, more}),
               TwoLegs());
}

TEST(IkToABone, ReachesItInTheVeryPoseAndTakesItsRotation) {
  Stage stage =
      With("wave", R"({id: turned, transform_bone: {input: in, bone: head, rotation: [20, 50, 0]}},
      {id: out, two_bone_ik: {input: turned, end_bone: hand, target_bone: head, target: [0, 0, 0.2],
                              match_rotation: true, rotation: [0, 0, 30]}})");
  for (int i = 0; i < 5; ++i) {
    stage.Step(0.17);
    const Transform head = stage.Model("head");
    EXPECT_THAT(stage.Model("hand").position,
                IsNear(head.position + Rotate(head.rotation, {0, 0, 0.2}), 1e-5));
    EXPECT_THAT(stage.Model("hand").rotation, IsRotation(head.rotation * Turn(kZ, 30), 1e-3));
  }
}

TEST(IkToABone, TakesASocketOrARotationInTheWorld) {
  Stage grip =
      With("lean",
           "{id: out, two_bone_ik: {input: in, end_bone: hand, target_socket: grip, "
           "match_rotation: true}}",
           "sockets: {name: grip, bone: head, position: [0.1, 0, 0.2], rotation: [1, 0, 0, 1]},");
  grip.Step(0.1);
  const Transform socket = ToTransform(grip.Ask("{sockets: {character: 1}}").sockets().sockets(0));
  EXPECT_THAT(grip.Model("hand").position, IsNear(socket.position, 1e-5));
  EXPECT_THAT(grip.Model("hand").rotation, IsRotation(socket.rotation, 1e-3));

  Stage lever = With("rest", R"({id: out, two_bone_ik: {input: in, end_bone: hand, space: world,
      target: [0.1, 1.5, -0.4], match_rotation: true, rotation: [45, 0, 0]}})");
  lever.Step(0.1, "{move: {rotation: [0, 1, 0, 1]}}");
  EXPECT_THAT(lever.World("hand").rotation, IsRotation(Turn(kX, 45), 1e-3));
}

TEST(IkToABone, RefusesOneThatMovesWithTheLimb) {
  EXPECT_THAT(CompileErrors(R"({output: out, nodes: [{id: in, clip: {name: rest}},
                  {id: out, two_bone_ik: {input: in, end_bone: hand, target_bone: forearm}}]})"),
              HasSubstr("target_bone: moves with the limb"));
}

constexpr char kFeet[] = R"({id: out, foot_placement: {input: in, pelvis: hips, space: world,
    feet: [{bone: foot, height: $0}, {bone: foot2, height: $1, normal: $2}]}})";

TEST(FootPlacement, PutsEachFootOnItsGroundAndLowersThePelvisForTheLowest) {
  Stage stage = With("rest", Fill(kFeet, {"4.8", "5.15", "[0, 1, 0]"}));
  stage.Step(0.1, "{move: {position: [0, 5, 0]}}");
  EXPECT_THAT(stage.World("foot").position, IsNear({0.125, 4.8, 0}, 1e-4));
  EXPECT_THAT(stage.World("foot2").position, IsNear({-0.125, 5.25, 0}, 1e-4));
  EXPECT_THAT(stage.World("foot2").rotation, IsRotation({}));
  EXPECT_THAT(stage.World("hips").position, IsNear({0, 5.8, 0}, 1e-4));
}

TEST(FootPlacement, TiltsAFootAndKeepsItsAnkleAsFarFromTheSlope) {
  Stage stage = With("rest", Fill(kFeet, {"0", "0", "[0, 4, 3]"}));
  stage.Step(0.1, "{spawn: {scale: 2}}");
  EXPECT_THAT(Rotate(stage.World("foot2").rotation, kY), IsNear({0, 0.8, 0.6}));
  EXPECT_THAT(stage.World("foot2").position, IsNear({-0.25, 0.2 / 0.8, 0}, 1e-4));
}

TEST(FootPlacement, DoesNotReachDownACliffOrUpAWall) {
  Stage stage = With("rest", Fill(kFeet, {"-50", "0", "[1, 0, 0]"}));
  stage.Step(0.1);
  EXPECT_THAT(stage.World("foot").position.y, IsAbout(-2 * Length({0, 0.45, 0.2}) * 2 / 3));
  EXPECT_THAT(stage.World("foot2").rotation, IsRotation(Turn(kZ, -45)));
}

Stage WithLock() {
  return With(
      "rest",
      "{id: out, foot_placement: {input: in, pelvis: hips, feet: {bone: foot2, lock: planted}}}",
      "parameters: {name: planted, bool: true},");
}

TEST(FootLock, HoldsTheFootInTheWorldAndLetsItCatchUpSmoothly) {
  Stage stage = WithLock();
  stage.Step(0.05, "{spawn: {scale: 2}}");
  const Vec3 landed = stage.World("foot2").position;
  stage.Step(0.05, "{move: {position: [0.1, 0, 0.1], rotation: [0, 0.1, 0, 1]}}");
  EXPECT_THAT(stage.World("foot2").position, IsNear(landed, 1e-4));
  stage.Step(0.05, "{move: {position: [0, 0, 0.2], rotation: [0, 0, 0, 1]}}");
  EXPECT_THAT(stage.World("foot2").position, IsNear(landed, 1e-4));

  stage.Step(0.05, "{set: {planted: false}}");
  EXPECT_THAT(stage.World("foot2").position, IsNear(landed + kZ * 0.05, 1e-4));
  stage.Step(0.05, "{set: {planted: true}}");
  EXPECT_THAT(stage.World("foot2").position, IsNear(landed + kZ * 0.05, 1e-4));
  stage.Step(0.2, "{set: {planted: false}}");
  EXPECT_THAT(stage.World("foot2").position, IsNear(landed + kZ * 0.2, 1e-4));
}

TEST(FootLock, IsDraggedPastHalfALegAndLetsGoAtATeleport) {
  Stage stage = WithLock();
  stage.Step(0.05);
  const Vec3 animated = stage.Model("foot2").position;
  stage.Step(0.05, "{move: {position: [0, 0, 3]}}");
  EXPECT_THAT(stage.Model("foot2").position, IsNear(animated - kZ * Length({0, 0.45, 0.2}), 1e-4));
  stage.Step(0.05, "{move: {position: [9, 0, 0], teleport: true}}");
  stage.Step(0.05);
  EXPECT_THAT(stage.Model("foot2").position, IsNear(animated, 1e-4));
}

TEST(FootPlacement, ServesSixteenLegsThroughASnapshot) {
  v1::Rig rig = TestRig();
  std::string feet;
  for (int i = 0; i < 16; ++i) {
    const std::string leg = "leg" + std::to_string(i);
    AddBone(rig, leg, "hips", {{0, 0, 0.1 * i}});
    AddBone(rig, leg + "_knee", leg, {{0.3, -0.5, 0}});
    AddBone(rig, leg + "_foot", leg + "_knee", {{-0.3, -0.5, 0}});
    feet += Fill("{bone: $0_foot, height: $1},", {leg, std::to_string(0.01 * i)});
  }
  Stage stage(Fill(R"({output: out, nodes: [{id: in, clip: {name: rest}},
                       {id: out, foot_placement: {input: in, pelvis: hips, feet: [$0]}}]})",
                   {feet}),
              rig);
  stage.Step(0.1);
  EXPECT_THAT(stage.Restore(stage.session().Save()).value().Model("leg15_foot").position,
              IsNear({0, 0.15, 1.5}, 1e-4));
}

TEST(LocomotionWarping, KeepsAPlantedFootStillInAnyDirectionAtAnySpeedAndScale) {
  for (const auto& [direction, speed, scale] :
       {std::tuple{"0", 0.6, "1"}, {"70", 0.2, "1"}, {"-90", 0.9, "1.5"}}) {
    Stage stage = With("step",
                       Fill(R"(
        {id: turned, orientation_warping: {input: in, direction: $0, pelvis: hips, spine: [spine, chest]}},
        {id: out, stride_warping: {input: turned, speed: $1, pelvis: hips, feet: foot2}})",
                            {direction, std::to_string(speed)}),
                       "lods: {name: far, drop: foot2},");
    stage.Step(0.1, Fill("{spawn: {apply_root_motion: true, scale: $0}}", {scale}));
    const Vec3 planted = stage.World("foot2").position;
    const Vec3 travel = Rotate(Turn(kY, std::stod(direction)), kZ) * (speed * 0.1);
    for (int i = 0; i < 7; ++i) {
      stage.Step(0.1);
      EXPECT_THAT(stage.RootMotion().position, IsNear(travel, 1e-4)) << direction;
      EXPECT_THAT(stage.World("foot2").position, IsNear(planted)) << direction;
      EXPECT_THAT(stage.World("chest").rotation, IsRotation({})) << direction;
    }
    stage.Step(0.1, "{set_lod: {name: far}}");
    EXPECT_THAT(stage.RootMotion().position, IsNear(travel, 1e-4));
  }
}

TEST(LocomotionWarping, IsSteadyOverAClipWhoseTimeJitters) {
  Stage stage = With("step, time: t", R"(
      {id: turned, orientation_warping: {input: in, direction: 0, pelvis: hips, spine: spine}},
      {id: out, stride_warping: {input: turned, speed: 1, pelvis: hips, feet: foot2}})",
                     "parameters: {name: t, float: 0},");
  for (const double time : {0.1, 0.2, 0.199, 0.199, 0.3}) {
    stage.Step(0.05, Fill("{set: {t: $0}}", {std::to_string(time)}));
    EXPECT_THAT(stage.Model("foot2").position, IsNear({-0.125, 0.1, 0.2 - 0.4 * time}, 1e-3))
        << time;
  }
}

TEST(LocomotionWarping, HoldsStillInHitStop) {
  Stage stage = With("rest", R"({id: action, slot: {source: in}},
      {id: out, stride_warping: {input: action, speed: 0.6, pelvis: hips, feet: foot2}})",
                     "montages: {name: m, slot: action, clip: step},");
  stage.Step(0.1, "{play_montage: {name: m}}");
  const Vec3 before = stage.Model("foot2").position;
  stage.Step(0.1, "{set_montage_rate: {name: m, rate: 0}}");
  EXPECT_THAT(stage.Model("foot2").position, IsNear(before));
}

TEST(LocomotionWarping, DoesNotTurnLegsBackThatHangFromTheSpine) {
  v1::Rig rig = TwoLegs();
  AddBone(rig, "thigh3", "spine", {{0.125, 0, 0}});
  rig.mutable_bones()->rbegin()->set_role("left_upper_leg");
  Stage stage(R"({clips: {name: step, root_motion: {bone: root}}, output: out, nodes: [
      {id: in, clip: {name: step}},
      {id: out, orientation_warping: {input: in, direction: 60, pelvis: hips, spine: [spine, chest]}}]})",
              rig);
  stage.Step(0.1);
  EXPECT_THAT(stage.Model("thigh3").rotation, IsRotation(Turn(kY, 60)));
  EXPECT_THAT(stage.Model("chest").rotation, IsRotation({}));
}

TEST(LocomotionWarping, LeavesAPoseThatGoesNowhereAlone) {
  Stage stage = With("rest", R"(
      {id: turned, orientation_warping: {input: in, direction: 90, pelvis: hips, spine: spine}},
      {id: out, stride_warping: {input: turned, speed: 3, pelvis: hips, feet: foot2}})");
  stage.Step(0.1);
  EXPECT_EQ(stage.Inspect().recipe_size(), 1);
}

}  // namespace
}  // namespace posewire::test
