// Additive clips, aim offsets, pose snapshots, curves, sockets and LODs.

#include "core/base/messages.h"
#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using testing::HasSubstr;

// $0 is the additive clip's notes.
constexpr char kAdditive[] = R"({clips: {name: extra, $0}, output: sum, nodes: [
    {id: base, clip: {name: twist}}, {id: layer, clip: {name: extra}},
    {id: sum, additive: {source: base, layer: layer, weight: $1}}]})";

TEST(Additive, TurnsAboutTheBonesOwnAxesByTheDifferenceFromItsFirstFrame) {
  Stage stage(Fill(kAdditive, {"source: wave, additive: {}", "1"}));
  stage.Step(0.5);
  EXPECT_THAT(stage.Local("arm").rotation, IsRotation(Turn(kY, 60) * Turn(kZ, 45)));
  EXPECT_THAT(stage.Local("head").rotation, IsRotation(Turn(kY, 60)));
}

TEST(Additive, TakesAReferenceFrameAndAWeight) {
  Stage stage(Fill(kAdditive, {"source: wave, additive: {time: 1}", "0.5"}));
  stage.Step(0.5);
  EXPECT_THAT(stage.Local("arm").rotation, IsRotation(Turn(kY, 60) * Turn(kZ, -22.5)));
}

TEST(Additive, FollowsAReferenceClipStretchedToItsOwnLength) {
  Stage stage(Fill(kAdditive, {"source: one, additive: {clip: a}", "1"}));
  stage.Step(0.25);
  EXPECT_THAT(stage.Local("dial_one").position, IsNear({1, 0.25, 0}));
  EXPECT_THAT(stage.Local("dial_a").position, IsNear({-1, -1, 0}));
}

TEST(Additive, CostsNothingAtWeightZero) {
  Stage stage(Fill(kAdditive, {"source: wave, additive: {}", "0"}));
  stage.Step(0.5);
  EXPECT_THAT(stage.Inspect().recipe(), testing::SizeIs(1));
}

TEST(Additive, WholeAndAdditivePosesDoNotMix) {
  EXPECT_THAT(CompileErrors(Fill(kAdditive, {"source: wave", "1"})),
              HasSubstr("additive.layer: gives a whole pose where an additive one is needed"));
  const std::string graph = R"({clips: {name: wave, additive: {}}, output: $0, nodes: [
      {id: w, clip: {name: wave}}, {id: a, clip: {name: a}}, {id: mix, blend: {a: a, b: $1, weight: 0.5}}]})";
  EXPECT_THAT(CompileErrors(Fill(graph, {"mix", "w"})),
              HasSubstr("blend.b: gives an additive pose"));
  EXPECT_THAT(CompileErrors(Fill(graph, {"w", "a"})), HasSubstr("output: gives an additive pose"));
}

constexpr char kAim[] =
    R"({parameters: {name: yaw, float: 0}, output: aim, nodes: [{id: base, clip: {name: $0}},
    {id: aim, aim_offset: {source: base, yaw: yaw, samples: [{clip: rest}, {clip: twist, yaw: 60}]}}]})";

TEST(AimOffset, AtASampleGivesThatPoseOnTheCentrePose) {
  Stage stage(Fill(kAim, {"rest"}));
  stage.Step(0, "{set: {yaw: 60}}");
  for (const char* bone : {"spine", "chest", "arm"})
    EXPECT_THAT(stage.Local(bone).rotation, IsRotation(Turn(kY, 60)));
  EXPECT_THAT(stage.Local("hand").rotation, IsRotation({}));
}

TEST(AimOffset, TurnsInModelSpaceWhateverTheSourceLeans) {
  Stage stage(Fill(kAim, {"lean"}));
  stage.Step(0, "{set: {yaw: 30}}");
  EXPECT_THAT(stage.Model("hips").rotation, IsRotation(Turn(kZ, 90)));
  EXPECT_THAT(stage.Model("spine").rotation, IsRotation(Turn(kY, 30) * Turn(kZ, 90)));
  EXPECT_THAT(stage.Model("chest").rotation, IsRotation(Turn(kY, 60) * Turn(kZ, 90)));
}

TEST(AimOffset, TurnsInModelSpaceUnderAMirror) {
  v1::Rig rig = TestRig();
  Write(Vec3{-1, 1, 1}, rig.mutable_bones(BoneIndex(rig, "hips"))->mutable_scale());
  Stage stage(Fill(kAim, {"lean"}), rig);
  const auto spine_to_chest = [&] {
    return stage.Model("chest").position - stage.Model("spine").position;
  };
  stage.Step(0);
  const Vec3 leaning = spine_to_chest();
  stage.Step(0, "{set: {yaw: 60}}");
  // The mirror reverses the sample's turn.
  EXPECT_THAT(spine_to_chest(), IsNear(Rotate(Turn(kY, -60), leaning)));
}

TEST(AimOffset, NeedsACentrePose) {
  EXPECT_THAT(CompileErrors(R"({output: aim, nodes: [{id: base, clip: {name: a}},
      {id: aim, aim_offset: {source: base, samples: {clip: twist, yaw: 60}}}]})"),
              HasSubstr("needs a centre pose"));
}

TEST(PoseSnapshot, ShowsTheRestPoseAndThenTheLastTickBeforeItWasTaken) {
  Stage stage(R"({parameters: {name: w, float: 1}, output: mix, nodes: [{id: a, clip: {name: a}},
      {id: kept, pose_snapshot: {name: fall}}, {id: mix, blend: {a: a, b: kept, weight: w}}]})");
  stage.Step(0.5);
  EXPECT_THAT(stage.Model("dial_a").position, IsNear({}));
  stage.Step(0.5, "{set: {w: 0}}");
  stage.Step(0.5, "{set: {w: 1}}, {take_pose_snapshot: {name: fall}}");
  stage.Steps(3, 0.5);
  EXPECT_THAT(stage.Model("dial_a").position, IsNear({1, 0.5, 0}));
}

TEST(PoseSnapshot, SeesWorldTargetsFromWhereTheCharacterStoodAtTheLastTick) {
  Stage stage(R"({parameters: {name: w, float: 0}, output: mix, nodes: [{id: n, clip: {name: rest}},
      {id: look, look_at: {input: n, bone: head, target: [3, 1.75, 0], space: world}},
      {id: kept, pose_snapshot: {name: s}}, {id: mix, blend: {a: look, b: kept, weight: w}}]})");
  stage.Step(0);
  stage.Step(0, "{move: {position: [5, 0, 5]}}, {take_pose_snapshot: {name: s}}, {set: {w: 1}}");
  EXPECT_THAT(stage.Model("head").rotation, IsRotation(Turn(kY, 90)));
}

TEST(PoseSnapshot, OneThatFeedsItselfStaysFiniteAndCanBeRestored) {
  Stage stage(R"({output: grow, nodes: [{id: kept, pose_snapshot: {name: s}},
      {id: grow, transform_bone: {input: kept, bone: head, scale: 100}}]})");
  for (int i = 0; i < 30; ++i) stage.Step(0.1, "{take_pose_snapshot: {name: s}}");
  EXPECT_TRUE(std::isfinite(stage.Model("head").scale.x));
  EXPECT_EQ(stage.Restore(stage.session().Save()).value().session().Hash(), stage.session().Hash());
}

TEST(Warnings, NameAMaskWithoutBonesAndNotesThatNothingPlays) {
  const GraphHandle graph =
      CompileYaml(R"({clips: {name: walk, root_motion: {bone: root}}, output: layers,
      nodes: [{id: a, clip: {name: a}}, {id: layers, multi_blend_per_bone: {source: a, masks: {input: a}}}]})")
          .value();
  Strings fields;
  for (const GraphWarning& warning : graph->warnings) fields.push_back(warning.field);
  EXPECT_THAT(fields, testing::ElementsAre("nodes[1].multi_blend_per_bone.masks[0]", "clips[0]"));
}

double CurveValue(Stage& stage, const std::string& name, const std::string& more = "") {
  return stage.Ask(Fill("{curves: {character: 1, names: $0, $1}}", {name, more}))
      .curves()
      .values(0)
      .value();
}

TEST(Curves, BlendWithThePoseAndPassThroughAMaskThatLacksThem) {
  v1::Rig rig = TestRig();
  AddClip(rig, "talk", 1);
  *rig.mutable_clips()->rbegin()->add_curves() =
      FromYaml<v1::CurveTrack>("{name: jaw, keys: {times: [0, 1], values: [0, 2]}}");
  Stage stage(
      R"({clips: {name: a, curves: {name: lift, keys: [{time: 0, value: 0}, {time: 4, value: 8}]}},
      output: layers, nodes: [{id: a, clip: {name: a}}, {id: b, clip: {name: b}}, {id: talk, clip: {name: talk}},
      {id: mix, blend: {a: a, b: b, weight: 0.25}},
      {id: layers, multi_blend_per_bone: {source: mix, masks: {input: talk, weight: 0.5, branches: {bone: head}}}}]})",
      rig);
  stage.Steps(2, 0.25);
  EXPECT_THAT(CurveValue(stage, "lift"), IsAbout(0.75));
  EXPECT_THAT(CurveValue(stage, "jaw"), IsAbout(0.5));
  EXPECT_THAT(CurveValue(stage, "jaw", "tick: 1.5"), IsAbout(0.375));
}

TEST(Curves, AnExpressionReadsThePreviousTicks) {
  Stage stage(
      R"yaml({clips: {name: a, curves: {name: lift, keys: [{time: 0, value: 0}, {time: 4, value: 4}]}},
      output: layers, nodes: [{id: a, clip: {name: a}}, {id: b, clip: {name: b}}, {id: layers, multi_blend_per_bone:
      {source: a, masks: {input: b, weight: "curve('lift')", branches: {bone: dial_b}}}}]})yaml");
  stage.Steps(3, 0.25);
  EXPECT_THAT(stage.Weight("b"), IsAbout(0.5));
}

TEST(Sockets, RideTheirBoneInModelAndWorldSpace) {
  Stage stage(
      R"({sockets: {name: muzzle, bone: hand, position: [0.25, 0, 0], rotation: [1, 0, 0, 1]},
      output: n, nodes: {id: n, clip: {name: wave, loop: false}}})");
  stage.Step(1, "{move: {position: [5, 0, 0]}}");
  const Transform model = ToTransform(stage.Ask("{sockets: {character: 1}}").sockets().sockets(0));
  EXPECT_THAT(model.position, IsNear({0.25, 2.25, 0}));
  EXPECT_THAT(model.rotation, IsRotation(Turn(kZ, 90) * Turn(kX, 90)));
  EXPECT_THAT(ToTransform(stage.Ask("{sockets: {character: 1, space: world}}").sockets().sockets(0))
                  .position,
              IsNear({5.25, 2.25, 0}));
}

constexpr char kLods[] = R"({lods: [{name: mid, drop: forearm}, {name: far, drop: [thigh, head]}],
    parameters: {name: go, trigger: {}}, output: m, nodes: {id: m, state_machine: {
    states: {name: s, output: turn, nodes: [{id: n, clip: {name: twist}},
        {id: turn, transform_bone: {input: n, bone: hips, translation: [0, 0, 1], max_lod: mid}}]},
    transitions: {from: s, to: s, when: go, duration: 1}}}})";

TEST(Lods, DroppedBonesHoldTheirRestTransformAndKeptOnesTheSameBits) {
  Stage stage(kLods);
  stage.Step(0.25);
  const Transform arm = stage.Model("arm");
  stage.Step(0, "{set_lod: {name: mid}}");
  EXPECT_EQ(stage.Model("arm").rotation, arm.rotation);
  EXPECT_THAT(stage.Local("forearm").rotation, IsRotation({}));
  EXPECT_THAT(stage.Local("head").rotation, IsRotation(Turn(kY, 60)));
  EXPECT_THAT(stage.Local("forearm", "tick: 1").rotation, IsRotation(Turn(kY, 60)));
}

TEST(Lods, AccumulateAndSelectBonesForAQuery) {
  Stage stage(kLods);
  stage.Step(0);
  EXPECT_EQ(stage.Ask("{pose: {character: 1, lod: mid}}").pose().bones_size(), 14);
  EXPECT_EQ(stage.Ask("{pose: {character: 1, lod: far}}").pose().bones_size(), 10);
}

TEST(Lods, SwitchControlsOffAndNeverDisturbState) {
  Stage steady(kLods);
  Stage changed(kLods);
  steady.Step(0.25);
  changed.Step(0.25, "{set_lod: {name: far}}");
  EXPECT_THAT(changed.Model("hips").position, IsNear({0, 1, 0}));
  for (Stage* stage : {&steady, &changed}) {
    stage->Step(0.25, "{set: {go: true}}");  // Freezes a copy of the pose.
    stage->Step(0.25, "{set_lod: {name: full}}");
  }
  EXPECT_EQ(changed.session().Hash(), steady.session().Hash());
}

}  // namespace
}  // namespace posewire::test
