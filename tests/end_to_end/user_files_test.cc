// Assets and text files as users name, cut, save and damage them.

#include <gmock/gmock.h>

#include "tests/end_to_end/shell.h"
#include "tests/support_assets/mixamo.h"

namespace posewire {
namespace {

using testing::HasSubstr;

using UserFiles = ShellTest;

TEST_F(UserFiles, ACutIsTheSameByFlagInAScenarioAndInAGraph) {
  const auto head = [](const nlohmann::json& pose) {
    return pose["bones"]["head"]["position"].get<std::vector<double>>();
  };
  const auto whole = head(Json("posewire pose hero.glb --clip jump --time 0.55 --json"));
  const auto is_the_same = testing::Pointwise(testing::DoubleNear(1e-3), whole);
  EXPECT_THAT(
      head(Json(
          "posewire pose hero.glb --import-clip air=jump@0.3:0.85 --clip air --time 0.25 --json")),
      is_the_same);

  const std::string cut = "clips: {name: air, source: jump, start: 0.3, end: 0.85}";
  const std::string play = "nodes: {id: n, clip: {name: air}}, output: n";
  const std::string rest =
      "assets: hero.glb\nsteps: {dt: 0.8, commands: {character: 1, spawn: {}}, "
      "queries: {pose: {character: 1}}}\n";
  Write("imported.yaml", rest + "import: {" + cut + "}\ngraph: {" + play + "}");
  Write("graph.yaml", rest + "graph: {" + cut + ", " + play + "}");
  for (const std::string scenario : {"imported.yaml", "graph.yaml"}) {
    EXPECT_THAT(head(Json("posewire run --json " + scenario)["results"][0]["pose"]), is_the_same);
  }
}

TEST_F(UserFiles, EachGraphsAssetsHaveTheirOwnCuts) {
  Write("take.fbx", MixamoFbx{}.Text());
  Write("s.yaml", R"(
assets: hero.glb
import: {clips: {name: stroll, source: walk}}
graph: {nodes: {id: n, clip: {name: stroll}}, output: n}
graphs:
  - {name: whole, assets: take.fbx, graph: {nodes: {id: n, clip: {name: take}}, output: n}}
  - name: part
    assets: take.fbx
    import: {clips: {name: nod, source: take, end: 0.5}}
    graph: {nodes: {id: n, clip: {name: nod}}, output: n}
)");
  Output("posewire validate s.yaml");
  EXPECT_THAT(
      Refusal("sed -i s/0.5/15/ s.yaml; posewire validate s.yaml"),
      HasSubstr(R"(s.yaml:9:52: graphs[1].import.clips.end: 15 s is past the end of "take")"));
}

TEST_F(UserFiles, AWrongCutFlagIsExplained) {
  EXPECT_THAT(Refusal("posewire info hero.glb --import-clip walk", 2), HasSubstr("NAME=SOURCE"));
  EXPECT_THAT(Refusal("posewire info hero.glb --import-clip a=walk@x:1", 2), HasSubstr("a number"));
  EXPECT_THAT(Refusal("posewire info hero.glb --import-clip a=wlak"), HasSubstr(R"(mean "walk"?)"));
}

TEST_F(UserFiles, AScenarioAndItsFilesPlayTheSameHoweverTheyAreSaved) {
  Write("Walking.fbx", MixamoFbx{.skin = true, .speed = 1.5}.Text());
  Output("posewire init Walking.fbx");
  const std::string expected = Output("posewire run Walking.scenario.yaml --json");
  for (const std::string save :
       {R"({ printf '\xEF\xBB\xBF'; cat; })", "iconv -t UTF-16", "iconv -t UTF-32",
        R"({ printf '\xFE\xFF'; iconv -t UTF-16BE; })", R"(sed 's/$/\r/')", R"(tr '\n' '\r')",
        "sed G", "unexpand --first-only -t 2"}) {
    EXPECT_EQ(Output("mkdir -p 'là bas'\nfor file in Walking.*; do cat $file | " + save +
                     " >\"là bas/$file\"; done\ncd 'là bas'; mv Walking.scenario.yaml S.YAML\n"
                     "cd ..; posewire run 'là bas/S.YAML' --json"),
              expected)
        << save;
  }
  EXPECT_THAT(
      Refusal("unexpand --first-only -t 4 Walking.scenario.yaml >s.yaml; posewire run s.yaml"),
      HasSubstr("mixes tabs and spaces"));
}

TEST_F(UserFiles, AWildKeyIsARefusalUnderAnAddressSpaceLimit) {
  std::string fbx = MixamoFbx{.frames = 1}.Text();
  const std::string turn = "a: 0,30\n";
  Write("spin.fbx", fbx.replace(fbx.find(turn), turn.size(), "a: 0,1e30\n"));
  EXPECT_THAT(Refusal("ulimit -v 4194304; posewire info spin.fbx"),
              HasSubstr("spin.fbx: the file is damaged"));
}

}  // namespace
}  // namespace posewire
