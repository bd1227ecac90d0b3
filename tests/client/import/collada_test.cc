#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "tests/client/import/fixture.h"

namespace posewire {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Slides a node along its Z, from 0 at time 0 to 100 at `end`.
std::string Slide(const std::string& id, const std::string& node, const std::string& end) {
  return absl::StrReplaceAll(R"(<animation id="$id">
  <source id="$id-t"><float_array id="$id-ta" count="2"> 0 $end </float_array><technique_common>
    <accessor source="#$id-ta" count="2"><param name="TIME" type="float"/></accessor>
  </technique_common></source>
  <source id="$id-v"><float_array id="$id-va" count="2"> 0 100 </float_array><technique_common>
    <accessor source="#$id-va" count="2"><param name="Z" type="float"/></accessor>
  </technique_common></source>
  <sampler id="$id-s"><input semantic="INPUT" source="#$id-t"/><input semantic="OUTPUT" source="#$id-v"/></sampler>
  <channel source="#$id-s" target="$node/place.Z"/>
</animation>)",
                             {{"$id", id}, {"$node", node}, {"$end", end}});
}

// In centimetres with Z up.
std::string ArmDae(const std::string& animations, const std::string& more = "") {
  return R"(<?xml version="1.0" encoding="ISO-8859-1"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
<library_animations>)" +
         animations + "</library_animations>" + more + R"(
<library_visual_scenes><visual_scene id="scene">
  <node id="id1" name="arm" type="JOINT"><translate sid="place">0 0 0</translate>
    <node id="id2" name="hand" type="JOINT"><translate sid="place">0 50 0</translate></node>
  </node>
</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene>
</COLLADA>)";
}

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
  EXPECT_THAT(cut.clips(1).tracks(0).keys().times(), ElementsAre(-1.5, 0.5));
  EXPECT_THAT(Import("a.dae", Edited(file, "url=\"#b\"", "url=\"#gone\"")).warnings,
              Says("not in the file"));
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

TEST_F(ColladaTest, WarnsOfTargetsThatAreNotRead) {
  for (const char* target : {"id1/id2/place.Z", "id1/place(2)", "id1-morph-weights(0)"}) {
    EXPECT_THAT(
        Import("a.dae", ArmDae(Edited(Slide("a", "id1", "1"), "id1/place.Z", target))).warnings,
        Says("are left out"));
  }
}

TEST_F(ColladaTest, WarnsOfCurvesBetweenDistantKeys) {
  const std::string curved =
      R"(<source id="i"><Name_array id="ia" count="1">BEZIER</Name_array></source><sampler)";
  const auto warnings = [&](const std::string& end) {
    return Import("a.dae", ArmDae(Edited(Slide("a", "id1", end), "<sampler", curved))).warnings;
  };
  EXPECT_THAT(warnings("1"), Says("straight lines"));
  EXPECT_THAT(warnings("0.04"), IsEmpty());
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

TEST_F(ColladaTest, WarnsOfShearThatAnAnimationBrings) {
  // Gives the arm these transforms, and moves `target` between two keys of `width` numbers.
  const auto warnings = [&](const char* transforms, const char* target, int width,
                            const char* keys) {
    const std::string animation = absl::StrReplaceAll(
        Slide("a", "id1", "1"),
        {{"place.Z", target},
         {R"(count="2"> 0 100)", absl::StrCat("count=\"", 2 * width, "\">", keys)},
         {R"(><param name="Z" type="float"/>)",
          width == 1 ? R"(><param name="X" type="float"/>)"
                     : R"( stride="16"><param name="TRANSFORM" type="float4x4"/>)"}});
    return Import("a.dae", Edited(ArmDae(animation), R"(<translate sid="place">0 0 0</translate>)",
                                  transforms))
        .warnings;
  };
  const auto warns = ElementsAre(HasSubstr("give \"arm\" shear"));
  const char* matrix = R"(<matrix sid="m">1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</matrix>)";
  EXPECT_THAT(warnings(matrix, "m", 16,
                       "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1  1 0.5 0 0 0 1 0 0 0 0 1 0 0 0 0 1"),
              warns);
  EXPECT_THAT(
      warnings(matrix, "m", 16,
               "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1  1.414 -0.707 0 5 1.414 0.707 0 0 0 0 3 0 0 0 0 1"),
      IsEmpty());
  EXPECT_THAT(warnings(matrix, "m(1)(0)", 1, "0 0.5"), warns);
  EXPECT_THAT(warnings(matrix, "m(3)(0)", 1, "0 0.5"), IsEmpty());
  EXPECT_THAT(
      warnings(R"(<scale>1 2 1</scale><rotate sid="r">0 0 1 0</rotate>)", "r.ANGLE", 1, "0 30"),
      warns);
  EXPECT_THAT(
      warnings(R"(<rotate sid="r">0 0 1 0</rotate><scale>1 2 1</scale>)", "r.ANGLE", 1, "0 30"),
      IsEmpty());
}

}  // namespace
}  // namespace posewire
