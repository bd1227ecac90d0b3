// Files that are cut off, or made to exhaust a reader, given to every command that reads them.

#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "tests/end_to_end/shell.h"
#include "tests/support_assets/gltf_builder.h"
#include "tests/support_assets/mixamo.h"

namespace posewire {
namespace {

constexpr int kBrackets = 200'000;

std::string Times(int count, const std::string& text) {
  std::string repeated;
  for (int i = 0; i < count; ++i) repeated += text;
  return repeated;
}

std::string Nested(const std::string& open, const std::string& close, int depth = kBrackets) {
  return Times(depth, open) + "1" + Times(depth, close);
}

class BadInput : public ShellTest {
 protected:
  void ExpectAssetRefused(const std::string& name, const std::string& bytes,
                          const std::string& reason) const {
    Write(name, bytes);
    Write("s.yaml", "{graph: hero.yaml, assets: " + name + "}");
    ExpectRefused({"info $", "pose $ --clip walk --time 0", "hitboxes $", "init $ --out new",
                   "validate hero.yaml $", "view $", "bench --asset $", "load --asset $",
                   "upload $ --preload-dir p", "run s.yaml", "inspect s.yaml", "view s.yaml"},
                  name, reason);
  }

  // As a graph file, by itself and as a scenario's.
  void ExpectGraphRefused(const std::string& text, const std::string& reason) const {
    Write("g.yaml", text);
    Write("s.yaml", "{graph: g.yaml, assets: hero.glb}");
    ExpectRefused({"validate $ hero.glb", "upload $ hero.glb --preload-dir p", "view $ hero.glb",
                   "run s.yaml", "inspect s.yaml"},
                  "g.yaml", reason);
  }

  void ExpectScenarioRefused(const std::string& text, const std::string& reason) const {
    Write("s.yaml", text);
    ExpectRefused({"validate $", "upload $ --preload-dir p", "run $", "inspect $", "view $"},
                  "s.yaml", reason);
  }

  // Each process may have 4 GiB of address space, and 5 s of the processor, whatever the load.
  void ExpectRefused(const std::vector<std::string>& commands, const std::string& file,
                     const std::string& reason) const {
    for (const std::string& command : commands) {
      const std::string line = "posewire " + absl::StrReplaceAll(command, {{"$", file}});
      const std::string said = Refusal("ulimit -v 4194304 -t 5; timeout 60 " + line);
      EXPECT_THAT(said, testing::AllOf(testing::HasSubstr(file), testing::HasSubstr(reason)))
          << line;
    }
  }
};

TEST_F(BadInput, AssetsThatAreCutOff) {
  const std::string glb = Contents(Path("hero.glb"));
  const std::string fbx = MixamoFbx{.skin = true}.Text();
  ExpectAssetRefused("a.glb", glb.substr(0, glb.size() - 1), "cut off");
  ExpectAssetRefused("a.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{)", "cut off");
  ExpectAssetRefused("a.fbx", fbx.substr(0, fbx.size() / 2), "cut off");
  ExpectAssetRefused("b.fbx", std::string("Kaydara FBX Binary  \0\x1A\0\xE8\x1C\0\0\x7F", 28),
                     "cut off");
  ExpectAssetRefused("a.bvh", "HIERARCHY ROOT a { OFFSET 0 0", "cut off");
  ExpectAssetRefused("a.dae", "<COLLADA><library_visual_scenes>", "cut off");
}

TEST_F(BadInput, AssetsOfNestedBrackets) {
  const std::string json = R"({"asset": {"version": "2.0"}, "extras": )" + Nested("[", "]") + "}";
  ExpectAssetRefused("a.gltf", json, "nested over 200 levels");
  ExpectAssetRefused("a.glb", GlbOf(json, ""), "nested over 200 levels");
  ExpectAssetRefused("a.dae", "<COLLADA>" + Nested("<node>", "</node>") + "</COLLADA>",
                     "nested over 1000 levels");
  ExpectAssetRefused("a.bvh", "HIERARCHY\n" + Nested("JOINT a\n{\n", "}\n") + "MOTION\n",
                     "nest too deeply");
  ExpectAssetRefused("b.bvh", "HIERARCHY\n" + Times(kBrackets, "}") + Nested("{", "}") + "MOTION\n",
                     "closes nothing");
  ExpectAssetRefused("a.fbx", Nested("Objects: {\n", "}\n"), "nest too deeply");
}

TEST_F(BadInput, AnAssetThatHoldsItself) {
  ExpectAssetRefused("a.dae", R"(<COLLADA version="1.4.1">
      <library_nodes><node id="a" name="a"><instance_node url="#a"/></node></library_nodes>
      <library_visual_scenes><visual_scene id="s"><node id="b"><instance_node url="#a"/></node>
      </visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene>
      </COLLADA>)",
                     "damaged");
}

TEST_F(BadInput, TextOfNestedBrackets) {
  // A bracket in quotes hides the depth from a count that does not parse.
  for (const std::string& deep : {Nested("[", "]"), Nested(R"({"a": )", "}"),
                                  Nested(R"(["]", )", "]"), "\n  " + Nested("- ", "")}) {
    ExpectGraphRefused("nodes: " + deep, "nested too deeply");
    ExpectScenarioRefused("steps: " + deep, "nested too deeply");
  }
}

TEST_F(BadInput, AliasBombs) {
  std::string lists = "\n- &a0 {id: a}";
  std::string merges = lists;
  for (int level = 1; level < 40; ++level) {
    const std::string below = Times(9, absl::StrCat("*a", level - 1, ", "));
    absl::StrAppend(&lists, "\n- &a", level, " [", below, "]");
    absl::StrAppend(&merges, "\n- &a", level, " {<<: [", below, "]}");
  }
  const std::string long_text = "[&a " + Times(100'000, "x") + Times(10'000, ", *a") + "]";
  for (const std::string& bomb : {lists, merges, long_text}) {
    ExpectGraphRefused("nodes: " + bomb, "aliases expand to too much");
    ExpectScenarioRefused("steps: " + bomb, "aliases expand to too much");
  }
  ExpectScenarioRefused(
      "assets: hero.glb\ngraph: hero.yaml\ngraphs: [&a {name: a, graph: hero.yaml}" +
          Times(30'000, ", *a") + "]",
      "already a graph");
}

TEST_F(BadInput, DeepExpressions) {
  const auto graph = [](const std::string& expression) {
    return "{output: a, nodes: {id: a, clip: {name: walk, rate: '" + expression + "'}}}";
  };
  for (const std::string& deep : {Nested("(", ")", 100'000), Nested("-", "", 100'000),
                                  Nested("1 ? 1 : ", "", 100'000), Nested("(", ")")}) {
    ExpectGraphRefused(graph(deep), "4096");
  }
  ExpectGraphRefused(graph(Nested("[", "]")), "nested too deeply");
  ExpectGraphRefused(graph(Nested("(", ")", 2000)), "nested more than 64 levels");
}

// Each of these would pass the cap if any part of reading it were quadratic.
TEST_F(BadInput, TextWithVeryManyFaults) {
  std::string keys;
  for (int i = 0; i < 30'000; ++i) absl::StrAppend(&keys, "k", i, ": 1\n");
  const std::string start = "assets: hero.glb\ngraph: hero.yaml\n";
  const auto expect = [&](const std::string& text, const std::string& reason) {
    Write("s.yaml", start + text);
    ExpectRefused({"run $"}, "s.yaml", reason);
  };
  expect(keys, "too many errors");
  expect(keys + "<<: [&a {}" + Times(30'000, ", *a") + "]", "too many errors");
  expect("steps:\n" + Times(20'000, "- commands: {swap_graph: {graph: gone}}\n"),
         "too many errors");
}

}  // namespace
}  // namespace posewire
