// A Collada file.

#include "tests/fuzz/assets/import.h"
#include "tests/support_assets/collada_builder.h"

namespace posewire::fuzz {
namespace {

std::vector<std::string> Seeds() {
  const DaeAnimation curve{.times = "0 0.2",
                           .interpolation = "BEZIER HERMITE STEP",
                           .in_tangents = "0 0 0.1 100",
                           .out_tangents = "0.05 0 1 100"};
  const DaeAnimation matrices{
      .id = "b",
      .target = "n/m",
      .times = "0.1 0.3",
      .values = "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1  0 -1 0 5 1 0 0 0 0 0 2 0 0 0 0 1"};
  const DaeAnimation turn{.id = "c", .target = "n/inner/r.ANGLE", .times = "0 0.2"};
  std::string clips = ArmDae(curve.Text() + matrices.Text() + turn.Text(), R"(
<library_nodes><node id="n"><matrix sid="m">1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</matrix>
  <node sid="inner"><lookat>0 0 0 1 0 0 0 0 1</lookat><rotate sid="r">0 0 1 0</rotate></node>
  <node><skew>45 0 1 0 1 0 0</skew><scale>1 2 1</scale></node></node></library_nodes>
<library_animation_clips><animation_clip name="cut" start="0.1" end="0.25">
  <instance_animation url="#a"/><instance_animation url="#b"/><instance_animation url="#c"/>
</animation_clip></library_animation_clips>)");
  clips.insert(clips.find("</visual_scene>"), R"(<instance_node url="#n"/>)");
  clips.insert(clips.find(R"( id="a-s")"), R"( post_behavior="OSCILLATE")");
  return {clips, SkinnedArmDae(curve.Text())};
}

}  // namespace

std::unique_ptr<Target> MakeTarget() { return std::make_unique<AssetTarget>(".dae", Seeds()); }

}  // namespace posewire::fuzz
