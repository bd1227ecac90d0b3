#include "absl/strings/str_cat.h"
#include "tests/client/import/fixture.h"
#include "tests/support_assets/collada_builder.h"

namespace posewire {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Slides a node along its Z, from 0 at time 0 to 100 at `end`.
std::string Slide(const std::string& id, const std::string& node, const std::string& end) {
  return DaeAnimation{id, node + "/place.Z", "0 " + end}.Text();
}

// The arm has these transforms in place of its own.
std::string ArmWith(const std::string& transforms, const DaeAnimation& animation) {
  return Edited(ArmDae(animation.Text()), R"(<translate sid="place">0 0 0</translate>)",
                transforms);
}

constexpr const char* kMatrixElement =
    R"(<matrix sid="m">1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</matrix>)";

using ColladaTest = ImportTest;

TEST_F(ColladaTest, ConvertsAndPlaysAllAnimationsAsOneClip) {
  const ImportedRig imported =
      Import("reach.dae", ArmDae(Slide("a", "id1", "1") + Slide("b", "id2", "2")));
  EXPECT_THAT(BoneNames(imported.rig), ElementsAre("arm", "hand"));
  ASSERT_THAT(ClipNames(imported.rig), ElementsAre("reach"));
  EXPECT_EQ(imported.rig.clips(0).duration(), 2);
  EXPECT_THAT(RestOfBone(imported.rig, "hand").position, IsAt(0, 0, -0.5));
  EXPECT_THAT(PoseOfBone(imported.rig, "hand", 2).position, IsAt(0, 2, -0.5));
  EXPECT_THAT(imported.notes, ElementsAre(HasSubstr("0.01 m"), HasSubstr("Z up")));
  EXPECT_THAT(imported.warnings, IsEmpty());
}

TEST_F(ColladaTest, KeepsTheFilesOwnClipsAndCutsThemFromATimeline) {
  const std::string file = ArmDae(Slide("a", "id1", "1") + Slide("b", "id1", "2"), R"(
    <library_animation_clips>
      <animation_clip name="fast" start="0" end="1"><instance_animation url="#a"/></animation_clip>
      <animation_clip name="slow" start="0.0" end="2"><instance_animation url="#b"/></animation_clip>
    </library_animation_clips>)");
  const ImportedRig imported = Import("a.dae", file);
  EXPECT_THAT(ClipNames(imported.rig), ElementsAre("fast", "slow"));
  EXPECT_THAT(imported.warnings, IsEmpty());
  const v1::Rig cut = Import("a.dae", Edited(file, "start=\"0.0\"", "start=\"1.5\"")).rig;
  EXPECT_EQ(cut.clips(1).duration(), 0.5);
  EXPECT_THAT(PoseOfBone(cut, "arm", 0, 1).position, IsAt(0, 0.75, 0));
  EXPECT_THAT(Refusal("a.dae", Edited(file, "url=\"#b\"", "url=\"#gone\"")),
              HasSubstr("not in the file"));
}

TEST_F(ColladaTest, ClipsPlayTheAnimationsThatTheyName) {
  const ImportedRig imported =
      Import("a.dae", ArmDae(Slide("a", "id1", "1") + Slide("b", "id2", "1"), R"(
    <library_animation_clips>
      <animation_clip name="hand"><instance_animation url="#b"/></animation_clip>
      <animation_clip id="arm"><instance_animation url="#a"/></animation_clip>
      <animation_clip name="both"><instance_animation url="#a"/><instance_animation url="#b"/></animation_clip>
    </library_animation_clips>)"));
  EXPECT_THAT(BoneNames(imported.rig), ElementsAre("arm", "hand"));
  ASSERT_THAT(ClipNames(imported.rig), ElementsAre("hand", "arm", "both"));
  EXPECT_THAT(PoseOfBone(imported.rig, "arm", 1, 0).position, IsAt(0, 0, 0));
  EXPECT_THAT(PoseOfBone(imported.rig, "arm", 1, 1).position, IsAt(0, 1, 0));
  EXPECT_THAT(PoseOfBone(imported.rig, "hand", 1, 2).position, IsAt(0, 2, -0.5));
  EXPECT_THAT(imported.warnings, IsEmpty());
}

TEST_F(ColladaTest, FollowsATargetWhoseIdHasADot) {
  const std::string file = Edited(ArmDae(Slide("a", "arm.L", "1")), R"(id="id1")", R"(id="arm.L")");
  EXPECT_THAT(PoseOfBone(Import("a.dae", file).rig, "arm", 1).position, IsAt(0, 1, 0));
}

TEST_F(ColladaTest, OneSamplerMayDriveSeveralTargets) {
  const std::string both = Edited(Slide("a", "id1", "1"), "<channel",
                                  R"(<channel source="#a-s" target="id2/place.Z"/><channel)");
  EXPECT_THAT(PoseOfBone(Import("a.dae", ArmDae(both)).rig, "hand", 1).position, IsAt(0, 2, -0.5));
}

TEST_F(ColladaTest, JoinsAnimationsOfSingleAxes) {
  const std::string sideways = Edited(Slide("b", "id1", "1"), "place.Z", "place.X");
  const ImportedRig imported =
      Import("a.dae", ArmDae("<animation>" + Slide("a", "id1", "1") + Slide("c", "id2", "1") +
                             "</animation><animation id=\"none\"/>" + sideways));
  ASSERT_THAT(ClipNames(imported.rig), ElementsAre("a"));
  EXPECT_THAT(PoseOfBone(imported.rig, "arm", 1).position, IsAt(1, 1, 0));
  EXPECT_THAT(imported.warnings, IsEmpty());
}

TEST_F(ColladaTest, FollowsPathsAndIndicesAndWarnsOfWhatMovesNoBone) {
  const auto file = [](const char* target) {
    return ArmDae(DaeAnimation{.target = target}.Text());
  };
  for (const char* target : {"id1/id2/place.Z", "id1/place(2)"}) {
    EXPECT_THAT(PoseOfBone(Import("a.dae", file(target)).rig, "hand", 1).position,
                IsAt(0, 1, -0.5));
  }
  for (const char* target : {"id1/visibility", "id1-morph-weights(0)"}) {
    EXPECT_THAT(Import("a.dae", file(target)).warnings, Says("are left out"));
  }
  EXPECT_THAT(Refusal("a.dae", file("id1/place(3)")), HasSubstr("names no number"));
  EXPECT_THAT(Refusal("a.dae", file("id1/place")), HasSubstr("2 values for 2 times"));
}

TEST_F(ColladaTest, EvaluatesStepsAndBezierAndHermiteCurves) {
  const auto at_quarter = [&](const char* kind, const char* in, const char* out) {
    const DaeAnimation animation{.interpolation = kind, .in_tangents = in, .out_tangents = out};
    return PlayedBone(Import("a.dae", ArmDae(animation.Text())).rig, "arm", 0.25).position;
  };
  EXPECT_THAT(at_quarter("STEP STEP", "", ""), IsAt(0, 0, 0));
  EXPECT_THAT(at_quarter("BEZIER BEZIER", "0 100", "0 100"), IsAt(0, 0.15625, 0, 2e-4));
  // Handles at 0 and 1/3 s put the curve's middle at 1/4 s.
  EXPECT_THAT(at_quarter("BEZIER BEZIER", "0 0 0.333333 100", "0 0 1 100"), IsAt(0, 0.5, 0, 2e-4));
  EXPECT_THAT(at_quarter("HERMITE HERMITE", "0 0", "100 0"), IsAt(0, 0.296875, 0, 2e-4));
}

TEST_F(ColladaTest, RefusesCurvesThatItCannotEvaluateUnlessTheyAreBaked) {
  for (const char* kind : {"BEZIER", "BSPLINE", "CARDINAL"}) {
    EXPECT_THAT(Refusal("a.dae", ArmDae(DaeAnimation{.interpolation = kind}.Text())),
                HasSubstr("cannot be evaluated"));
    const DaeAnimation baked{.times = "0 0.04", .interpolation = kind};
    EXPECT_THAT(PoseOfBone(Import("a.dae", ArmDae(baked.Text())).rig, "arm", 1).position,
                IsAt(0, 1, 0));
  }
}

TEST_F(ColladaTest, ACurveMayCycleWhileAnotherPlays) {
  const std::string cycle =
      Edited(Slide("a", "id1", "1"), "<sampler", R"(<sampler post_behavior="CYCLE")");
  const v1::Rig rig = Import("a.dae", ArmDae(cycle + Slide("b", "id2", "2"))).rig;
  EXPECT_THAT(PlayedBone(rig, "arm", 1.25).position, IsAt(0, 0.25, 0));
}

TEST_F(ColladaTest, AnglesTurnTheLongWayAndMatricesOnAnArc) {
  const auto hand = [&](const std::string& file, double time) {
    return PlayedBone(Import("a.dae", file).rig, "hand", time).position;
  };
  EXPECT_THAT(hand(ArmWith(R"(<rotate sid="r">0 0 1 0</rotate>)",
                           {.target = "id1/r.ANGLE", .values = "0 360"}),
                   0.25),
              IsAt(-0.5, 0, 0, 1e-3));
  const DaeAnimation quarter_turn{
      .target = "id1/m",
      .values = "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1  0 -1 0 0 1 0 0 0 0 0 1 0 0 0 0 1"};
  EXPECT_THAT(hand(ArmWith(kMatrixElement, quarter_turn), 0.5),
              IsAt(-kHalfRoot / 2, 0, -kHalfRoot / 2));
}

TEST_F(ColladaTest, KeysKeepTheirTimes) {
  const v1::Rig rig = Import("a.dae", ArmDae(DaeAnimation{.times = "0.5 1"}.Text())).rig;
  EXPECT_THAT(rig.clips(0).tracks(0).keys().times(), ElementsAre(0.5, 1));
}

TEST_F(ColladaTest, ReadsLookAtsSkewsAndInstances) {
  const auto hand = [&](const std::string& transforms) {
    return RestOfBone(Import("a.dae", ArmWith(transforms, {.target = "none"})).rig, "hand")
        .position;
  };
  EXPECT_THAT(hand("<lookat>0 0 0 1 0 0 0 0 1</lookat>"), IsAt(0, 0.5, 0));
  EXPECT_THAT(hand("<skew>45 0 1 0 1 0 0</skew>"), IsAt(0.5, 0, -0.5));

  const std::string file = ArmDae(Slide("a", "id2", "1"));
  const auto with_instance = [&](const char* before) {
    return Edited(file, before, absl::StrCat(R"(<instance_node url="#id2"/>)", before));
  };
  EXPECT_THAT(
      PoseOfBone(Import("a.dae", with_instance("</visual_scene>")).rig, "hand_2", 1).position,
      IsAt(0, 1, -0.5));
  EXPECT_THAT(Refusal("a.dae", with_instance("</node>")), HasSubstr("an instance of itself"));
}

TEST_F(ColladaTest, ASkinFollowsItsJoints) {
  options().meshes = true;
  const std::string file = SkinnedArmDae(Slide("a", "id2", "1"));
  const ImportedRig imported = Import("a.dae", file);
  ASSERT_EQ(imported.meshes.size(), 1);
  EXPECT_EQ(imported.meshes[0].triangles.size(), 2);
  EXPECT_THAT(PoseOfVertex(imported, 1, 1), IsAt(1, 0.1, 0));
  EXPECT_THAT(PoseOfVertex(imported, 2, 1), IsAt(1, 1.1, -1));
  EXPECT_THAT(Import("a.dae", Edited(file, "id1 id2", "id1 gone")).warnings, Says("is missing"));
}

TEST_F(ColladaTest, ReadsUnicodeAndIgnoresBrokenLooks) {
  const std::string text =
      ArmDae(Slide("a", "id1", "1"),
             "<library_lights><light id=\"l\"><color>red</color></light></library_lights>");
  EXPECT_THAT(BoneNames(Import("a.DAE", AsUtf16(text, true)).rig), ElementsAre("arm", "hand"));
  EXPECT_THAT(BoneNames(Import("a.dae", text + "<!-- 90\xB0 -->").rig), ElementsAre("arm", "hand"));
  EXPECT_THAT(Refusal("a.dae", Edited(text, "\"arm\"", "\"\xE9paule\"")),
              HasSubstr(R"(the name of bone "\xe9paule" is not UTF-8)"));
}

TEST_F(ColladaTest, RefusesACutOffFile) {
  const std::string text = ArmDae(Slide("a", "id1", "1"));
  const size_t named = text.find("<COLLADA") + sizeof "<COLLADA" - 1;
  for (size_t size = 1; size < text.size(); ++size) {
    EXPECT_THAT(ReadHere("a.dae", text.substr(0, size)).ToString(),
                HasSubstr(size < named ? "not a Collada file" : "cut off"))
        << size;
  }
  EXPECT_THAT(Refusal("a.dae", "<svg/>"), HasSubstr("not a Collada file"));
}

TEST_F(ColladaTest, RefusesShearThatAnAnimationBrings) {
  const auto outcome = [&](const char* transforms, const std::string& target, const char* keys) {
    return ReadHere("a.dae", ArmWith(transforms, {.target = "id1/" + target, .values = keys}))
        .ToString();
  };
  const auto refused = HasSubstr("gives \"arm\" shear");
  EXPECT_THAT(outcome(kMatrixElement, "m",
                      "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1  1 0.5 0 0 0 1 0 0 0 0 1 0 0 0 0 1"),
              refused);
  EXPECT_EQ(
      outcome(kMatrixElement, "m",
              "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1  1.414 -0.707 0 5 1.414 0.707 0 0 0 0 3 0 0 0 0 1"),
      "OK");
  EXPECT_THAT(outcome(kMatrixElement, "m(1)(0)", "0 0.5"), refused);
  EXPECT_EQ(outcome(kMatrixElement, "m(3)(0)", "0 0.5"), "OK");
  EXPECT_THAT(outcome(R"(<scale>1 2 1</scale><rotate sid="r">0 0 1 0</rotate>)", "r.ANGLE", "0 30"),
              refused);
  EXPECT_EQ(outcome(R"(<rotate sid="r">0 0 1 0</rotate><scale>1 2 1</scale>)", "r.ANGLE", "0 30"),
            "OK");
}

}  // namespace
}  // namespace posewire
