// The JSON Schemas, as a real validator reads them, beside Posewire's own reader.

#include <gmock/gmock.h>

#include "absl/strings/str_replace.h"
#include "client/text/parse.h"
#include "posewire/scenario/v1/scenario.pb.h"
#include "tests/end_to_end/manual.h"
#include "tests/end_to_end/shell.h"

namespace posewire {
namespace {

using testing::HasSubstr;

constexpr char kValidator[] = R"(
import json, sys, jsonschema, yaml
schema = json.load(open(sys.argv[1]))
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema)
print(json.dumps([validator.is_valid(yaml.safe_load(text)) for text in json.load(open("texts.json"))]))
)";

class Schema : public ShellTest {
 protected:
  std::vector<bool> Accepts(const std::string& kind, const std::vector<std::string>& texts) const {
    Write("check.py", kValidator);
    Write("texts.json", nlohmann::json(texts).dump());
    return Json("posewire schema " + kind +
                " >schema.json; ${PYTHON:-/usr/bin/python3} check.py schema.json");
  }

  // Holds the schema and the reader to the same verdict on each text.
  template <typename Message>
  void ExpectVerdict(bool sound, const std::string& kind, const std::vector<std::string>& texts) {
    const std::vector<bool> accepted = Accepts(kind, texts);
    for (size_t i = 0; i < texts.size(); ++i) {
      EXPECT_EQ(accepted.at(i), sound) << texts[i];
      EXPECT_EQ(text::Parse<Message>(texts[i]).ok(), sound) << texts[i];
    }
  }
};

TEST_F(Schema, AcceptsTheExamplesAndWhatInitWrites) {
  Output("posewire init hero.glb --name mine --unit 2 --up-axis y --import-clip hop=jump@0.1:1");
  ExpectVerdict<v1::Graph>(true, "graph",
                           {Contents(Path("hero.yaml")), Contents(Path("mine.yaml"))});
  ExpectVerdict<scenario::v1::Scenario>(
      true, "scenario", {Contents(Path("duel.yaml")), Contents(Path("mine.scenario.yaml"))});
  for (const auto& [file, kind] :
       {std::pair{"mine.yaml", "graph"}, {"mine.scenario.yaml", "scenario"}}) {
    EXPECT_EQ(Output(std::string(R"(cat "$(sed -n '1s/^# yaml-language-server: $schema=//p' )") +
                     file + ")\""),
              Output(std::string("posewire schema ") + kind));
  }
}

TEST_F(Schema, AcceptsEveryExampleInTheManual) {
  // A block may be a whole file, or the items of one of its lists.
  const std::vector<std::string> places = {"",
                                           "graph:",
                                           "graph:\n nodes:",
                                           "steps:",
                                           "steps:\n queries:",
                                           "steps:\n commands:",
                                           "graph:\n montages:",
                                           "graph:\n hitboxes:"};
  std::vector<std::string> blocks;
  std::vector<std::string> texts;
  for (const char* page : {"../README.md", "graphs.md", "history-and-hits.md", "importing.md",
                           "layers.md", "locomotion.md", "montages.md", "playback.md",
                           "scenarios.md", "state-machines.md", "tutorial.md"}) {
    for (const FencedBlock& block : FencedBlocks(page)) {
      if (block.language != "yaml") continue;
      blocks.push_back(block.text);
      const std::string indented = absl::StrReplaceAll("\n" + block.text, {{"\n", "\n  "}});
      for (const std::string& place : places) texts.push_back(place + indented);
    }
  }
  ASSERT_GT(blocks.size(), 15);
  const std::vector<bool> accepted = Accepts("scenario", texts);
  for (size_t block = 0; block < blocks.size(); ++block) {
    bool fits = false;
    for (size_t i = block * places.size(); i < (block + 1) * places.size(); ++i) {
      EXPECT_EQ(accepted.at(i), text::Parse<scenario::v1::Scenario>(texts[i]).ok()) << texts[i];
      fits |= accepted.at(i);
    }
    EXPECT_TRUE(fits) << blocks[block];
  }
}

TEST_F(Schema, AcceptsEveryShortForm) {
  ExpectVerdict<v1::Graph>(
      true, "graph",
      {"nodes: {id: 12, clip: {name: a, loop: no, rate: 'speed / 2', start_time: 1/30}}",
       "nodes: [{id: a, blend: {weight: true}}, {id: b, blend: {weight: {number: 1}}}]",
       "nodes: {look_at: {target: [0, yaw, 0]}}", "nodes: {look_at: {target: [min(a, b), 1, 0]}}",
       "nodes: {state_machine: {transitions: {from: idle, easing: ease_in}}}",
       "nodes: {select: {inputs: [a, b], easing: EASING_LINEAR}}",
       "parameters: [{name: j, trigger: }, {name: n, int: -3}, {name: v, vector: {x: 1}}]",
       "variables: [{name: v, expression: [a, 0, 0]}, {name: n, expression: 2}]",
       "hitboxes: {box: {center: [0, 1e-3, 1/2], rotation: [0, 0, 0, 1]}}\nlods:",
       "clips: [&walk {name: a, start: 1}, {<<: *walk, name: b}]"});
  ExpectVerdict<scenario::v1::Scenario>(
      true, "scenario",
      {"{assets: a.glb, graph: a.yaml, dt: 1/60, import: {up_axis: z}}", "graph: {output: a}",
       "steps: {commands: [{character: 18446744073709551615, spawn: }, {set: {a: 1, b: true, "
       "c: [0, 1, 2]}}], queries: {pose: {bones: head, space: world}}}"});
}

TEST_F(Schema, RefusesWhatTheReaderDoes) {
  ExpectVerdict<v1::Graph>(
      false, "graph",
      {"", "[]", "node: []", "nodes: {id: a, clip: {lop: true}}", "nodes: {clip: {}, blend: {}}",
       "nodes: {clip: {loop: perhaps}}", "nodes: {clip: {start_time: soon}}", "nodes: {clip: walk}",
       "nodes: {select: {easing: bouncy}}", "nodes: {blend: {weight: {speed: 1}}}",
       "output: [a, b]", "nodes: {state_machine: {states: {nodes: {id: a, clip: {nme: a}}}}}",
       "hitboxes: {sphere: {center: [0, 1]}}", "hitboxes: {box: {rotation: [0, 0, 1]}}",
       "parameters: {int: 1.5}", "parameters: {int: 3000000000}",
       "parameters: {float: 0, bool: true}", "clips: {start: '1,5'}"});
  ExpectVerdict<scenario::v1::Scenario>(
      false, "scenario",
      {"graph: {nodez: []}", "graph: [a.yaml]", "steps: {repeat: -1}", "import: {up_axis: w}",
       "steps: {commands: {set: {speed: fast}}}", "steps: {commands: {spawn: {}, despawn: {}}}",
       "steps: {queries: {pose: {space: local, bone: head}}}"});
}

TEST_F(Schema, CarriesTheCommentsOfTheProtos) {
  const nlohmann::json definitions = Json("posewire schema")["definitions"];
  EXPECT_THAT(definitions["posewire.v1.ClipNode"]["properties"]["loop"]["description"].dump(),
              HasSubstr("Whether it wraps"));
  EXPECT_THAT(definitions["posewire.v1.Node"]["properties"]["blend"]["description"].dump(),
              HasSubstr("Blend of two poses"));
  EXPECT_THAT(definitions["posewire.v1.Easing"].dump(), HasSubstr("starts slowly"));
}

}  // namespace
}  // namespace posewire
