#include "tests/support_assets/collada_builder.h"

#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"

namespace posewire {

std::string DaeAnimation::Text() const {
  std::string sources;
  std::string inputs;
  const auto add = [&](const char* semantic, const char* array, const std::string& words) {
    if (words.empty()) return;
    absl::SubstituteAndAppend(&sources, "<source id=\"$0-$1\"><$2> $3 </$2></source>\n", id,
                              semantic, array, words);
    absl::SubstituteAndAppend(&inputs, R"(<input semantic="$1" source="#$0-$1"/>)", id, semantic);
  };
  add("INPUT", "float_array", times);
  add("OUTPUT", "float_array", values);
  add("INTERPOLATION", "Name_array", interpolation);
  add("IN_TANGENT", "float_array", in_tangents);
  add("OUT_TANGENT", "float_array", out_tangents);
  return absl::Substitute(R"(<animation id="$0">
$1<sampler id="$0-s">$2</sampler>
<channel source="#$0-s" target="$3"/>
</animation>)",
                          id, sources, inputs, target);
}

std::string ArmDae(const std::string& animations, const std::string& more) {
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

std::string SkinnedArmDae(const std::string& animations) {
  const std::string libraries = R"(
<library_geometries><geometry id="square"><mesh>
  <source id="p"><float_array>0 0 0 100 0 0 100 100 0 0 100 0</float_array>
    <technique_common><accessor count="4" stride="3"/></technique_common></source>
  <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
  <polylist><input semantic="NORMAL" offset="0"/><input semantic="VERTEX" source="#v" offset="1"/>
    <vcount>4</vcount><p>9 0 9 1 9 2 9 3</p></polylist>
</mesh></geometry></library_geometries>
<library_controllers><controller id="skin"><skin source="#square">
  <bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 10 0 0 0 1</bind_shape_matrix>
  <source id="j"><Name_array>id1 id2</Name_array></source>
  <source id="b"><float_array>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1
    1 0 0 0 0 1 0 -50 0 0 1 0 0 0 0 1</float_array></source>
  <source id="w"><float_array>1</float_array></source>
  <joints><input semantic="JOINT" source="#j"/><input semantic="INV_BIND_MATRIX" source="#b"/></joints>
  <vertex_weights><input semantic="JOINT" source="#j" offset="0"/>
    <input semantic="WEIGHT" source="#w" offset="1"/>
    <vcount>1 1 1 1</vcount><v>0 0 0 0 1 0 1 0</v></vertex_weights>
</skin></controller></library_controllers>)";
  return absl::StrReplaceAll(ArmDae(animations, libraries),
                             {{"</visual_scene>", R"(<node name="skin">
  <instance_controller url="#skin"><skeleton>#id1</skeleton></instance_controller></node>
</visual_scene>)"}});
}

}  // namespace posewire
