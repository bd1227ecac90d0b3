// Clips cut from a take, the rest pose as a clip, and bones named with or without a prefix.

#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// $0 is the notes on the clips.
constexpr char kPlaysPart[] = "{clips: [$0], nodes: {id: n, clip: {name: part}}, output: n}";

TEST(CutClip, LoopsWithinItsStretchAndCountsNotifiesFromItsStart) {
  Stage stage(
      Fill(kPlaysPart,
           {"{name: part, source: a, start: 1, end: 75/30, notifies: {name: x, time: 0.25}}"}));
  stage.Step(0.5);
  EXPECT_THAT(stage.Time("a"), IsAbout(1.5));
  EXPECT_THAT(stage.Notifies(), ElementsAre("x"));
  stage.Step(1.125);
  EXPECT_THAT(stage.Time("a"), IsAbout(1.125));
  EXPECT_THAT(stage.Notifies(), ElementsAre());
}

TEST(CutClip, MayTrimAClipUnderItsOwnNameWhileOthersCutTheWhole) {
  Stage stage(R"({clips: [{name: a, start: 3}, {name: part, source: a, end: 1}], output: n, nodes: [
      {id: late, clip: {name: a}}, {id: early, clip: {name: part}},
      {id: n, blend: {a: late, b: early, weight: 0.25}}]})");
  stage.Step(0.5);
  EXPECT_THAT(stage.Time("a"), IsAbout(0.75 * 3.5 + 0.25 * 0.5));
}

TEST(CutClip, TravelsOnlyItsOwnStretch) {
  Stage stage(
      Fill(kPlaysPart,
           {"{name: part, source: walk, start: 0.5, end: 0.75, root_motion: {bone: root}}"}));
  stage.Step(0.625);
  EXPECT_THAT(stage.RootMotion().position, IsNear({0, 0, 1.25}));
}

TEST(CutClip, ShiftsImportedCurvesButNotItsOwn) {
  v1::Rig rig = TestRig();
  AddClip(rig, "take", 4);
  *rig.mutable_clips()->rbegin()->add_curves() =
      FromYaml<v1::CurveTrack>("{name: imported, keys: {times: [0, 4], values: [0, 4]}}");
  Stage stage(Fill(kPlaysPart, {R"({name: part, source: take, start: 2,
      curves: {name: own, keys: [{time: 0, value: 0}, {time: 2, value: 2}]}})"}),
              rig);
  stage.Step(0.5);
  const v1::QueryResult result = stage.Ask("{curves: {character: 1, names: [imported, own]}}");
  EXPECT_THAT(result.curves().values(0).value(), IsAbout(2.5));
  EXPECT_THAT(result.curves().values(1).value(), IsAbout(0.5));
}

TEST(CutClip, IsItsOwnAdditiveReferenceOrAnothers) {
  constexpr char kLayered[] = R"({output: sum, nodes: [{id: base, clip: {name: rest}},
      {id: layer, clip: {name: part}}, {id: sum, additive: {source: base, layer: layer}}],
      clips: [{name: part, source: wave, start: 0.5, additive: $0},
              {name: later, source: wave, start: 0.25, end: 0.25}]})";
  for (const auto& [reference, degrees] :
       {std::pair{"{}", 22.5}, {"{clip: later}", 45}, {"{clip: rest_pose}", 67.5}}) {
    Stage stage(Fill(kLayered, {reference}));
    stage.Step(0.25);
    EXPECT_THAT(stage.Local("arm").rotation, IsRotation(Turn(kZ, degrees))) << reference;
  }
}

TEST(CutClip, MustLieWithinItsSource) {
  const auto errors = [](const std::string& fields) {
    return CompileErrors(Fill(kPlaysPart, {"{name: part, source: one, " + fields + "}"}));
  };
  EXPECT_THAT(errors("end: 30"), HasSubstr("clips[0].end: 30 s is past the end of the clip"));
  EXPECT_THAT(errors("start: 2"), HasSubstr("clips[0].start: 2 s is past the end"));
  EXPECT_THAT(errors("start: -1"), HasSubstr("clips[0].start: "));
  EXPECT_THAT(errors("start: 0.5, end: 0"), HasSubstr("clips[0].end: 0 s is before `start`"));
  EXPECT_THAT(errors("start: 0.5, notifies: {name: x, time: 0.75}"), HasSubstr("lasts 0.5 s"));
  EXPECT_EQ(errors("start: 1"), "");
}

TEST(RestPose, IsAClipOfEveryRigThatHasNoneOfThatName) {
  constexpr char kAtRest[] = "{nodes: {id: n, clip: {name: rest_pose}}, output: n}";
  v1::Rig rig = TestRig();
  rig.clear_clips();
  Stage bare(kAtRest, rig);
  bare.Step(0.5);
  EXPECT_THAT(bare.Model("head").position, IsNear({0, 1.75, 0}));

  AddClip(rig, "rest_pose", 1);
  AddPositions(rig, "root", {0}, {{0, 0, 2}});
  Stage own(kAtRest, rig);
  own.Step(0.5);
  EXPECT_THAT(own.Model("head").position, IsNear({0, 1.75, 2}));
}

// The bone that a hitbox lands on, in a rig of these bones; empty if it is refused.
std::string BoneFound(const Strings& bones, const std::string& name) {
  v1::Rig rig;
  for (const std::string& bone : bones) AddBone(rig, bone, "", {});
  const std::string graph = Fill(R"({nodes: {id: n, clip: {name: rest_pose}}, output: n,
      hitboxes: {name: h, bone: "$0", sphere: {radius: 1}}})",
                                 {name});
  if (!CompileErrors(graph, rig).empty()) return "";
  Stage stage(graph, rig);
  stage.Step(0);
  std::string hit =
      stage.Ask("{raycast: {origin: [0, 0, 5], direction: [0, 0, -1]}}").raycast().hits(0).bone();
  EXPECT_EQ(
      stage.Ask(Fill(R"({pose: {character: 1, bones: "$0"}})", {name})).pose().bones(0).name(),
      hit);
  return hit;
}

TEST(BoneNames, MatchWithOrWithoutMixamosPrefix) {
  for (const char* ours :
       {"Hips", "mixamorig:Hips", "mixamorig9:Hips", "mixamorigHips", "rig:Hips"}) {
    for (const char* written : {"Hips", "mixamorig:Hips", "mixamorig1:Hips", "mixamorig_Hips"}) {
      EXPECT_EQ(BoneFound({"other", ours}, written), ours);
    }
  }
}

TEST(BoneNames, MatchWhetherTheirAccentsAreComposedOrNot) {
  const std::string composed = "t\u00eate";
  const std::string decomposed = "te\u0302te";
  EXPECT_EQ(BoneFound({"other", composed}, decomposed), composed);
  EXPECT_EQ(BoneFound({"other", decomposed}, composed), decomposed);
  EXPECT_EQ(BoneFound({"other", "rig:" + decomposed}, composed), "rig:" + decomposed);
  EXPECT_EQ(BoneFound({composed, decomposed}, decomposed), decomposed);
}

TEST(BoneNames, AreNeverGuessed) {
  EXPECT_EQ(BoneFound({"mixamorig:Hips", "Hips"}, "Hips"), "Hips");
  EXPECT_EQ(BoneFound({"mixamorig:Hips", "mixamorig1:Hips"}, "Hips"), "");
  EXPECT_EQ(BoneFound({"right:hand"}, "left:hand"), "");
}

}  // namespace
}  // namespace posewire::test
