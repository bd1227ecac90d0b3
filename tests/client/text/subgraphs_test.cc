// A graph file's `include` and `subgraphs`.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "client/text/parse.h"
#include "posewire/v1/graph.pb.h"

namespace posewire::text {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class GraphFiles : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = testing::TempDir() + "graph-files-XXXXXX";
    folder = mkdtemp(name.data());
  }
  void TearDown() override { std::filesystem::remove_all(folder); }

  void Write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << text;
  }

  // Reads the text as main.yaml, and gives the errors.
  std::vector<std::string> Read(const std::string& text) {
    graph.Clear();
    Write("main.yaml", text);
    parsed = ParseInto(text, (folder / "main.yaml").string(), &graph, Includes::kRead);
    std::vector<std::string> errors;
    errors.reserve(parsed.errors.size());
    for (const Diagnostic& error : parsed.errors) errors.push_back(Shown(error));
    return errors;
  }

  std::string Shown(const Diagnostic& diagnostic) const {
    return diagnostic.ToString().substr(folder.string().size() + 1);
  }

  void ExpectGraph(const std::string& plain) const {
    EXPECT_EQ(graph.DebugString(), Parse<v1::Graph>(plain).value().DebugString());
  }

  std::filesystem::path folder;
  v1::Graph graph;
  Parsed parsed;
};

constexpr char kStance[] = R"yaml(subgraphs:
  name: stance
  arguments: {weapon: , over: , pace: 1.4}
  nodes:
    - {id: walk, clip: {name: "${weapon}_walk", rate: "speed / $pace + time_remaining( 'walk' )"}}
    - {id: keep, save_cached_pose: {name: legs, input: walk}}
    - {id: legs, use_cached_pose: {name: legs}}
    - {id: mix, blend: {a: legs, b: $over, weight: $pace}}
  output: mix
)yaml";

TEST_F(GraphFiles, AnArgumentIsOneOperandAndMayNameAnOuterNode) {
  EXPECT_THAT(Read(R"yaml(
    subgraphs:
      - name: inner
        arguments: {t: , other: }
        nodes: {id: a, clip: {name: "take_${t}", rate: "1 / $t + time_remaining('$other')"}}
        output: a
      - name: outer
        nodes: [{id: b, clip: {name: b}}, {id: c, subgraph: {name: inner, arguments: {t: 1/2, other: b}}}]
        output: c
    nodes: {id: u, subgraph: {name: outer}})yaml"),
              IsEmpty());
  ExpectGraph(R"yaml(nodes: [{id: u/b, clip: {name: b}},
    {id: u, clip: {name: take_1/2, rate: "1 / (1/2) + time_remaining('u/b')"}}])yaml");
}

TEST_F(GraphFiles, ASubgraphGetsItsArgumentsAndIdsOfItsOwn) {
  Write("parts/stance.yaml", kStance);
  ASSERT_THAT(Read(R"(
    include: parts\stance.yaml
    nodes:
      - {id: walk, clip: {name: idle}}
      - {id: rifle, subgraph: {name: stance, arguments: {weapon: gun, over: walk}}}
    output: rifle)"),
              IsEmpty());
  ExpectGraph(R"yaml(
    nodes:
      - {id: walk, clip: {name: idle}}
      - {id: rifle/walk, clip: {name: gun_walk, rate: "speed / 1.4 + time_remaining( 'rifle/walk' )"}}
      - {id: rifle/keep, save_cached_pose: {name: rifle/legs, input: rifle/walk}}
      - {id: rifle/legs, use_cached_pose: {name: rifle/legs}}
      - {id: rifle, blend: {a: rifle/legs, b: walk, weight: 1.4}}
    output: rifle)yaml");
}

TEST_F(GraphFiles, SubgraphsNestInOneAnotherAndInStates) {
  ASSERT_THAT(Read(R"(
    subgraphs:
      - name: pair
        arguments: {first: , second: }
        nodes: [{id: run, clip: {name: $second}}, {id: both, blend: {a: $first, b: run}}]
        output: both
      - name: outer
        nodes:
          - {id: run, clip: {name: jog}}
          - {id: inner, subgraph: {name: pair, arguments: {first: run, second: run}}}
        output: inner
    nodes: {id: m, state_machine: {states: {name: s, output: x, nodes: {id: x, subgraph: {name: outer}}}}})"),
              IsEmpty());
  ExpectGraph(R"(nodes: {id: m, state_machine: {states: {name: s, output: x, nodes: [
      {id: x/run, clip: {name: jog}}, {id: x/inner/run, clip: {name: run}},
      {id: x, blend: {a: x/run, b: x/inner/run}}]}}})");
}

TEST_F(GraphFiles, IncludedListsComeFirstAndEachFileCountsOnce) {
  Write("a.yaml", "{include: [lib/c.yaml, main.yaml], tags: a, output: old}");
  Write("lib/b.yaml", "\xEF\xBB\xBFinclude: c.yaml\r\ntags: [b]\r\n");
  Write("lib/c.yaml", "tags: c");
  ASSERT_THAT(Read("{tags: own, output: new, include: [a.yaml, lib/b.yaml]}"), IsEmpty());
  ExpectGraph("{tags: [c, a, b, own], output: new}");
}

TEST_F(GraphFiles, ErrorsPointToWhereTheValueWasWritten) {
  Write("stance.yaml", kStance);
  ASSERT_THAT(Read("include: stance.yaml\n"
                   "nodes: {id: x, subgraph: {name: stance, arguments: {weapon: a, over: b}}}"),
              IsEmpty());
  EXPECT_EQ(Shown(parsed.source.Locate("nodes[0].clip.name", "no clip")),
            "stance.yaml:5:31: node \"x/walk\": name: no clip");
  EXPECT_EQ(Shown(parsed.source.Locate("nodes[3].blend.b", "no node")),
            "main.yaml:2:70: node \"x\": b: no node");

  Write("bad.yaml", "tags: a\nclipz: []");
  EXPECT_THAT(Read("include: bad.yaml"), ElementsAre(HasSubstr("bad.yaml:2:1: ")));
  Write("bad.yaml", "tags: [a");
  EXPECT_THAT(Read("include: bad.yaml"), ElementsAre(HasSubstr("bad.yaml:1:")));
  EXPECT_THAT(Read("include: gone.yaml"), ElementsAre(HasSubstr("main.yaml:1:10: include: ")));
}

TEST_F(GraphFiles, AWrongUseIsNamed) {
  const auto use = [&](const std::string& fields) {
    return Read(std::string(kStance) + "nodes: {id: x, subgraph: {" + fields + "}}");
  };
  EXPECT_THAT(use("name: stanse"), ElementsAre(HasSubstr("\"stance\"")));
  EXPECT_THAT(use("name: stance, arguments: {weapon: a}"),
              ElementsAre(HasSubstr("needs the argument \"over\"")));
  EXPECT_THAT(use("name: stance, arguments: {weapon: a, over: b, pase: 1}"),
              ElementsAre(HasSubstr("\"pace\"")));
  EXPECT_THAT(use("name: stance, arguments: {weapon: [a], over: b}"),
              ElementsAre(HasSubstr("must stand alone")));
  EXPECT_THAT(std::string(Parse<v1::Graph>("include: a.yaml").status().message()),
              HasSubstr("only a file"));
}

TEST_F(GraphFiles, EndlessAndExplodingSubgraphsAreRefused) {
  EXPECT_THAT(Read(R"(
    subgraphs: {name: s, output: a, nodes: [{id: a, subgraph: {name: s}}, {id: b, subgraph: {name: s}}]}
    nodes: {id: x, subgraph: {name: s}})"),
              ElementsAre(HasSubstr("use itself")));
  EXPECT_THAT(Read(R"(
    subgraphs: {name: s, arguments: {v: }, output: a,
                nodes: {id: a, subgraph: {name: s, arguments: {v: [$v, $v, $v, $v, $v, $v, $v, $v]}}}}
    nodes: {id: x, subgraph: {name: s, arguments: {v: word}}})"),
              ElementsAre(HasSubstr("4 MiB")));
}

}  // namespace
}  // namespace posewire::text
