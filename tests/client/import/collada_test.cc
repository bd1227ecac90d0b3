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

TEST_F(ColladaTest, KeepsTheFilesOwnClipsAndWarnsIfTheyShareATimeline) {
  const std::string file = ArmDae(Slide("a", "id1", "1") + Slide("b", "id1", "2"), R"(
    <library_animation_clips>
      <animation_clip name="fast" start="0" end="1"><instance_animation url="#a"/></animation_clip>
      <animation_clip name="slow" start="0.0" end="2"><instance_animation url="#b"/></animation_clip>
    </library_animation_clips>)");
  const ImportedRig imported = Import("a.dae", file);
  EXPECT_THAT(ClipNames(imported.rig), ElementsAre("fast", "slow"));
  EXPECT_THAT(imported.warnings, IsEmpty());
  EXPECT_THAT(Import("a.dae", Edited(file, "start=\"0.0\"", "start=\"1\"")).warnings,
              Says("not cut"));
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

TEST_F(ColladaTest, ReadsAnyEncodingAndIgnoresBrokenLooks) {
  const std::string text =
      ArmDae(Slide("a", "id1", "1"),
             "<library_lights><light id=\"l\"><color>red</color></light></library_lights>");
  EXPECT_THAT(BoneNames(Import("a.DAE", AsUtf16(text, true)).rig), ElementsAre("arm", "hand"));
  EXPECT_THAT(BoneNames(Import("a.dae", Edited(text, "\"arm\"", "\"\xE9paule\"")).rig),
              ElementsAre("épaule", "hand"));
}

TEST_F(ColladaTest, RefusesACutOffFile) {
  const std::string text = ArmDae(Slide("a", "id1", "1"));
  EXPECT_THAT(Refusal("a.dae", text.substr(0, text.find("<scene>"))), HasSubstr("cut off"));
  EXPECT_THAT(Refusal("a.dae", "<svg/>"), HasSubstr("not a Collada file"));
}

}  // namespace
}  // namespace posewire
