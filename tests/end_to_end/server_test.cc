// The command line against a real server.

#include <gmock/gmock.h>

#include <csignal>
#include <regex>

#include "tests/end_to_end/manual.h"
#include "tests/end_to_end/shell.h"

namespace posewire {
namespace {

using testing::HasSubstr;

constexpr char kOnServer[] = " --server $POSEWIRE_SERVER";

class WithServer : public ShellTest {
 protected:
  WithServer() {
    StartServer();
    Write("endless.yaml", "{assets: hero.glb, graph: hero.yaml, steps: {repeat: 4000000000}}");
  }

  std::string Inventory() const {
    return Output("for x in rigs graphs sessions recordings; do posewire $x list --json; done");
  }

  void ExpectSameOnServer(const std::string& command) const {
    const Outcome here = Run(command);
    const Outcome there = Run(command + kOnServer);
    EXPECT_EQ(there.status, here.status) << command;
    EXPECT_EQ(there.out, here.out) << command;
    EXPECT_EQ(there.err, here.err) << command;
  }

  void StartMatch() const {
    Output(R"(posewire upload hero.glb hero.yaml
              posewire sessions create match --graph hero
              posewire sessions step match --command '{character: 1, spawn: {}}')");
  }

  // The fenced blocks of a language in a page of the manual, joined.
  static std::string Blocks(const std::string& page, const std::string& language) {
    std::string blocks;
    for (const FencedBlock& block : FencedBlocks(page)) {
      if (block.language == language) blocks += block.text;
    }
    EXPECT_NE(blocks, "");
    return blocks;
  }
};

TEST_F(WithServer, OutputIsTheSameAsInProcessAndNothingStays) {
  const std::string before = Inventory();
  Write("bad_graph.yaml",
        "{assets: hero.glb, graph: {nodes: {id: a, clip: {name: x}}, output: b}}");
  Write("bad_step.yaml",
        "{assets: hero.glb, graph: hero.yaml, steps: [{commands: {despawn: {}}}, {dt: -1}]}");
  for (const char* command :
       {"run duel.yaml --json", "run duel.yaml", "run bad_graph.yaml", "run bad_step.yaml --json",
        "run bad_step.yaml --record a.pwrec", "run duel.yaml --record a.pwrec",
        "pose hero.glb --clip run --time 0.3 --json", "inspect duel.yaml --tick 108"}) {
    ExpectSameOnServer(std::string("posewire ") + command);
  }
  EXPECT_THAT(Output(std::string("posewire demo") + kOnServer), HasSubstr("it hits character 1"));
  EXPECT_EQ(Inventory(), before);
}

TEST_F(WithServer, NamedGraphsAndRollbackPlayTheSameInBoth) {
  Write("s.yaml", R"(
assets: hero.glb
graph: hero.yaml
graphs: {name: still, graph: {nodes: {id: a, clip: {name: aim, rate: 0}}, output: a}}
options: {rollback: true}
steps:
  - {dt: 0.1, commands: [{character: 1, spawn: {}}, {character: 2, spawn: {graph: still}}]}
  - {dt: 0.1, repeat: 2}
  - {dt: 0.1, repeat: 2, rollback_to: 1}
  - commands: {character: 1, swap_graph: {graph: still}}
    queries: [{pose: {character: 1}}, {pose: {character: 2}}]
  - commands: {character: 2, swap_graph: {graph: main}}
)");
  const auto steps = JsonLines("posewire run s.yaml --json");
  ASSERT_EQ(steps.size(), 7);
  EXPECT_EQ(steps[4]["tick"], 3);
  EXPECT_EQ(steps[4]["hash"], steps[2]["hash"]);
  EXPECT_EQ(steps[5]["results"][0], steps[5]["results"][1]);
  ExpectSameOnServer("posewire run s.yaml --json");
}

TEST_F(WithServer, ConcurrentRunsDoNotCollide) {
  const std::string before = Inventory();
  Output(R"(posewire run duel.yaml --json >expected
            again() { for _ in 1 2 3; do posewire run duel.yaml --json --server $POSEWIRE_SERVER | cmp expected; done; }
            for _ in 1 2 3 4; do again & jobs="$jobs $!"; done
            for job in $jobs; do wait $job; done)");
  EXPECT_EQ(Inventory(), before);
}

TEST_F(WithServer, ARunKeepsWhatWasUploaded) {
  Output("posewire upload hero.glb hero.yaml");
  const std::string before = Inventory();
  Output(std::string("posewire run duel.yaml") + kOnServer);
  EXPECT_EQ(Inventory(), before);
}

TEST_F(WithServer, AnInterruptedRunTidiesUp) {
  const std::string before = Inventory();
  Run("posewire run endless.yaml --json --server $POSEWIRE_SERVER | head -1");
  EXPECT_EQ(Inventory(), before);
  Refusal(R"(posewire run endless.yaml --json --server $POSEWIRE_SERVER >steps &
             until [ -s steps ]; do kill -0 $!; sleep 0.01; done
             kill -TERM $!; wait $!)",
          128 + SIGTERM);
  EXPECT_EQ(Inventory(), before);
}

TEST_F(WithServer, SimdFlagIsAcceptedWithANote) {
  const std::string command = "posewire pose hero.glb --clip run --time 0.3 --json";
  const Outcome outcome = Run(command + " --simd scalar" + kOnServer);
  EXPECT_EQ(outcome.out, Output(command));
  EXPECT_EQ(outcome.err.starts_with("note: --simd"),
            Json("posewire health --json")["simd"] != "scalar");
}

TEST_F(WithServer, ARefusedRequestChangesNothing) {
  StartMatch();
  Write("bad.yaml", "output: nowhere");
  Write("cut.pwsnap",
        Output("posewire snapshots save match a.pwsnap >/dev/null; head -c 999 a.pwsnap"));
  // The command attaches before it steps, which raises the epoch whatever becomes of the step.
  const auto state = [&] {
    return std::regex_replace(Inventory(), std::regex(R"("epoch":\d+)"), "") +
           Output("posewire sessions get match");
  };
  const std::string before = state();
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"sessions step match --dt -1", "dt"},
      {"sessions step match --dt nan", "NaN"},
      {"sessions step match --sequence 9", "sequence"},
      {"sessions step match --command '{character: 1, set: {sped: 1}}'", "\"speed\""},
      {"sessions step match --repeat 3 --query 'raycast: {}'", "raycast"},
      {"sessions step macth", "macth"},
      {"sessions create match --graph hero", "match"},
      {"upload bad.yaml hero.glb --unit 2", "nowhere"},
      {"rigs delete hero", "graph"},
      {"snapshots restore cut.pwsnap match --replace", "cut.pwsnap"},
      {"watch match --bone haed", "\"head\""},
  };
  for (const auto& [arguments, words] : cases) {
    EXPECT_THAT(Refusal("posewire " + arguments), HasSubstr(words));
  }
  EXPECT_EQ(state(), before);
}

TEST_F(WithServer, ARestoredSnapshotGoesOnToTheSameHash) {
  StartMatch();
  Output("posewire snapshots save match a.pwsnap; posewire snapshots restore a.pwsnap copy");
  EXPECT_EQ(Output("posewire sessions step copy --repeat 5 --json"),
            Output("posewire sessions step match --repeat 5 --json"));
}

TEST_F(WithServer, WatchDecodesPoses) {
  StartMatch();
  const auto head = Json(
      "posewire sessions query match 'pose: {character: 1, space: world}' --json")["results"][0]
                                                                                  ["pose"]["bones"]
                                                                                  ["head"];
  const auto watched = [&](const std::string& flags) {
    return Json("posewire watch match --count 1 --json " +
                flags)["poses"][0]["pose"]["bones"]["head"];
  };
  EXPECT_EQ(watched("--exact"), head);
  EXPECT_NEAR(watched("--bone head")["position"][1], head["position"][1], 0.001);
  EXPECT_TRUE(watched("--exact --space local").contains("own_scale"));
  EXPECT_THAT(Output(R"(posewire watch match >seen &
                        until [ -s seen ]; do kill -0 $!; sleep 0.01; done
                        posewire sessions delete match; wait $!; cat seen)"),
              HasSubstr("character 1 at ["));
}

TEST_F(WithServer, ADownloadedGraphUploadsAsTheSameGraph) {
  const auto first = Json("posewire upload duel.yaml --name first --json");
  EXPECT_EQ(
      Json("posewire graphs get first >again.yaml; posewire upload again.yaml hero.glb --json")
          ["graph"],
      first["graph"]);
}

TEST_F(WithServer, APreloadFolderGivesAServerItsGraph) {
  Output("posewire upload hero.glb hero.yaml --name demo --preload-dir preload");
  StartServer({"--preload", Path("preload").string()});
  EXPECT_EQ(Json("posewire sessions create --graph demo --json")["tick"], 0);
}

TEST_F(WithServer, TheManualsExamplesWork) {
  EXPECT_THAT(Output(Blocks("cli.md", "sh")), HasSubstr("Deleted rig \"hero\""));
  Write("manual.yaml", Blocks("scenarios.md", "yaml"));
  EXPECT_EQ(JsonLines("posewire run manual.yaml --json").back()["tick"], 9);
}

}  // namespace
}  // namespace posewire
