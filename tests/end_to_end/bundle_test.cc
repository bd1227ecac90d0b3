// `posewire bundle`.

#include "core/runtime/bundle/bundle.h"

#include <gmock/gmock.h>

#include "tests/end_to_end/shell.h"

namespace posewire {
namespace {

using testing::HasSubstr;

using BundleCommand = ShellTest;

TEST_F(BundleCommand, TheRuntimeLoadsItUnderTheIdThatAServerGives) {
  StartServer();
  Output("posewire bundle hero.yaml hero.glb --out hero.pwb");
  const Result<GraphHandle> graph = LoadBundle(Output("cat hero.pwb"));
  ASSERT_TRUE(graph.ok());
  EXPECT_EQ((*graph)->id(),
            Json("posewire upload hero.glb hero.yaml --json")["graph"].get<std::string>());
}

TEST_F(BundleCommand, AScenarioGivesItsMainGraph) {
  Write("match.yaml", "{assets: hero.glb, graph: hero.yaml, steps: {}}");
  Output(R"(posewire bundle hero.glb hero.yaml --out graph.pwb
            posewire bundle match.yaml --out scenario.pwb)");
  EXPECT_EQ(Run("cmp graph.pwb scenario.pwb").status, 0);
}

TEST_F(BundleCommand, ARefusalLeavesEveryFileAsItWas) {
  Write("bad.yaml", "{nodes: {id: a, clip: {name: nowhere}}, output: a}");
  Write("hero.pwb", "older");
  const std::string before = Output("cksum *.*");
  EXPECT_THAT(Refusal("posewire bundle bad.yaml hero.glb --out hero.pwb"), HasSubstr("nowhere"));
  EXPECT_THAT(Refusal("posewire bundle hero.glb --out hero.pwb", 2), HasSubstr("needs a graph"));
  EXPECT_THAT(Refusal("posewire bundle hero.yaml hero.glb --out ./hero.glb", 2),
              HasSubstr("one of the files to read"));
  EXPECT_EQ(Output("cksum *.*"), before);
}

}  // namespace
}  // namespace posewire
