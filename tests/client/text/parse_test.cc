#include "client/text/parse.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "core/base/status.h"
#include "posewire/v1/graph.pb.h"
#include "posewire/v1/session.pb.h"

namespace posewire::text {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <typename Message>
Message Read(std::string_view text) {
  Message message;
  const Parsed parsed = ParseInto(text, "f", &message);
  EXPECT_TRUE(parsed.errors.empty()) << parsed.status().message();
  return message;
}

template <typename Message>
std::vector<std::string> Errors(std::string_view text) {
  Message message;
  std::vector<std::string> lines;
  for (const Diagnostic& error : ParseInto(text, "f", &message).errors) {
    lines.push_back(error.ToString());
  }
  return lines;
}

template <typename Message>
std::string OnlyError(std::string_view text) {
  const std::vector<std::string> lines = Errors<Message>(text);
  EXPECT_EQ(lines.size(), 1) << text << testing::PrintToString(lines);
  return lines.empty() ? "" : lines[0];
}

TEST(Parse, ReadsValuesWrittenBare) {
  const auto node = Read<v1::TransformBoneNode>(
      "{translation: [0, 1, 2.5], rotation: [0, 'yaw * 2', min(a, b)], scale: 2, alpha: true}");
  EXPECT_EQ(node.translation().vector().z(), 2.5F);
  EXPECT_EQ(node.rotation().expression(), "[0, yaw * 2, min(a, b)]");
  EXPECT_EQ(node.scale().number(), 2);
  EXPECT_TRUE(node.alpha().boolean());
  EXPECT_EQ(Read<v1::BlendNode>("weight: on").weight().expression(), "on");
  EXPECT_EQ(Read<v1::BlendNode>("weight: '1'").weight().expression(), "1");
  EXPECT_EQ(Read<v1::BlendNode>("weight: 1 - x").weight().expression(), "1 - x");
  EXPECT_EQ(Read<v1::Variable>("expression: [a, 0, b]").expression(), "[a, 0, b]");
}

TEST(Parse, ReadsCommands) {
  const auto step = Read<v1::StepRequest>(R"(
dt: 1e-2
commands:
  - character: 18446744073709551615
    spawn:
  - {character: 2.0, set: {speed: 2, jump: true, aim: [1, 2, 3]}}
queries: {pose: {space: world, bones: 12, tick: 0}}
)");
  EXPECT_EQ(step.dt(), 0.01);
  EXPECT_EQ(step.commands(0).character(), UINT64_MAX);
  EXPECT_TRUE(step.commands(0).has_spawn());
  EXPECT_EQ(step.commands(1).character(), 2);
  const auto& set = step.commands(1).set();
  EXPECT_EQ(set.parameters(0).name(), "speed");
  EXPECT_EQ(set.parameters(0).number(), 2);
  EXPECT_TRUE(set.parameters(1).boolean());
  EXPECT_EQ(set.parameters(2).vector().y(), 2);
  const auto& pose = step.queries(0).pose();
  EXPECT_EQ(pose.space(), v1::SPACE_WORLD);
  EXPECT_THAT(pose.bones(), ElementsAre("12"));
  EXPECT_TRUE(pose.has_tick());
}

TEST(Parse, ExpandsAliasesAndMerges) {
  const auto graph = Read<v1::Graph>(R"(
montages:
  - &hit {name: hit, slot: action, blend_in: 0.1}
  - {<<: *hit, name: stagger}
)");
  EXPECT_EQ(graph.montages(1).name(), "stagger");
  EXPECT_EQ(graph.montages(1).blend_in(), 0.1);
}

TEST(Parse, ReportsEveryErrorWithItsPlace) {
  EXPECT_THAT(
      Errors<v1::Graph>(R"(nodes:
  - {id: walk, clip: {name: walk, lop: true}}
  - {id: both, clip: {}, blend: {}}
  - id: mix
    blend: {weight: .nan, a: x, a: y}
  - {id: ik, two_bone_ik: {space: wrold, target: [1, 2]}}
montages: {name: hit, blend_in: soon}
)"),
      ElementsAre(R"(f:2:35: node "walk": clip: no field "lop"; did you mean "loop"?)",
                  R"(f:3:26: node "both": "clip" and "blend" cannot stand together; give only one)",
                  R"(f:5:21: node "mix": weight: must be a finite number, not NaN)",
                  R"(f:5:33: node "mix": blend: duplicate key "a")",
                  R"(f:6:35: node "ik": space: no choice "wrold"; did you mean "world"?)",
                  R"(f:6:42: node "ik": target: expected [x, y, z], not a list of 2)",
                  R"(f:7:33: montage "hit": blend_in: expected a number, not "soon")"));
}

TEST(Parse, RefusesNumbersThatDoNotFit) {
  for (const char* number : {"NaN", ".NaN", "\"NaN\"", "-Infinity", ".inf", "1e999"}) {
    EXPECT_THAT(OnlyError<v1::StepRequest>(std::string("dt: ") + number), HasSubstr("finite"));
    EXPECT_THAT(OnlyError<v1::Command>(std::string("set: {speed: ") + number + "}"),
                HasSubstr("f:1:14: set.speed: "));
  }
  EXPECT_THAT(OnlyError<v1::Move>("position: [0, 1e39, 0]"), HasSubstr("f:1:15: position: "));
  EXPECT_THAT(OnlyError<v1::StepRequest>("dt: 0,5"), HasSubstr("decimal mark"));
  for (const char* number : {"-1", "1.5", "18446744073709551616", "1e30", "one", "''"}) {
    EXPECT_THAT(OnlyError<v1::Command>(std::string("character: ") + number),
                HasSubstr("expected a whole number"));
  }
  EXPECT_THAT(OnlyError<v1::SetMaskWeight>("mask: 4294967296"), HasSubstr("to 4294967295"));
}

TEST(Parse, ReadsFractions) {
  EXPECT_EQ(Read<v1::StepRequest>("dt: 1/60").dt(), 1.0 / 60);
  EXPECT_EQ(Read<v1::Move>("position: [0, -1 / 4, 0]").position().y(), -0.25F);
  EXPECT_THAT(OnlyError<v1::StepRequest>("dt: 1/0"), HasSubstr("finite"));
  EXPECT_THAT(OnlyError<v1::StepRequest>("dt: 1/2/3"), HasSubstr("expected a number"));
}

TEST(Parse, SaysWhereAMisplacedFieldBelongs) {
  EXPECT_THAT(OnlyError<v1::Node>("{transitions: [], state_machine: {}}"),
              HasSubstr("it belongs inside \"state_machine\""));
  EXPECT_THAT(OnlyError<v1::Node>("clip: {tick_when_irrelevant: true}"),
              HasSubstr("it belongs beside \"clip\""));
  EXPECT_THAT(OnlyError<v1::Node>("clip: {clip: walk}"), testing::Not(HasSubstr("belongs")));
  EXPECT_THAT(OnlyError<v1::Node>("{id:walk}"), HasSubstr("space after the colon"));
}

TEST(Parse, RefusesWrongShapes) {
  EXPECT_EQ(OnlyError<v1::StepRequest>("dt:\n"),
            "f:1:1: dt: expected a number, but there is no value");
  EXPECT_EQ(OnlyError<v1::Node>("clip: walk"),
            R"(f:1:7: clip: expected a map such as {name: ...}, not "walk")");
  EXPECT_THAT(OnlyError<v1::Graph>("output: [a]"), HasSubstr("expected text, not a list"));
  EXPECT_THAT(OnlyError<v1::Graph>("- a"), HasSubstr("expected a map"));
  EXPECT_THAT(OnlyError<v1::PoseQuery>("space: 2"), HasSubstr("\"local\", \"model\", \"world\""));
  EXPECT_THAT(OnlyError<v1::Command>("set: {a: 1, a: 2}"), HasSubstr("duplicate key \"a\""));
  EXPECT_THAT(OnlyError<v1::Graph>("# nothing\n"), HasSubstr("empty"));
}

TEST(Parse, ExplainsExpressionsThatYamlMisreads) {
  for (const char* text :
       {"weight: !ready", "{weight: !ready, a: x}", "weight: ! ready", "weight: !a && !b",
        "weight: !(a || b)", "weight: [!a, 0, 0]", "{weight: clamp(x, 0, 1), a: y}",
        "weight: a ? 1 : 0", "{weight: a ? 1 : 0}"}) {
    EXPECT_THAT(OnlyError<v1::BlendNode>(text), HasSubstr("quotes")) << text;
  }
  for (const char* text : {"from: *\nto: a", "{from: *, to: a}"}) {
    EXPECT_THAT(OnlyError<v1::StateMachineNode::Transition>(text), HasSubstr("\"*\""));
  }
}

TEST(Parse, ExplainsWhatWasPastedIn) {
  for (const char* text :
       {"// mine\n{\"output\": \"a\"}", "// mine\n{\n \"output\": \"a\"\n}",
        "{\n// mine\n\"output\": \"a\"}", "{\"nodes\": [], // mine\n\"output\": \"a\"}"}) {
    EXPECT_THAT(OnlyError<v1::Graph>(text), HasSubstr("comments start with #"));
  }
  EXPECT_THAT(OnlyError<v1::Graph>("lods: []\noutput:\u00A0idle\n\nnodes: []"),
              HasSubstr("no-break space"));
  EXPECT_THAT(OnlyError<v1::Graph>("```yaml\noutput: a\n```"), HasSubstr("Markdown"));
  EXPECT_THAT(OnlyError<v1::Graph>("nodes:\n   - id: a\n\t- id: b"), HasSubstr("not tabs"));
}

TEST(Parse, RefusesCutOffAndRunOnText) {
  const std::string whole = R"({"nodes": [{"id": "a", "clip": {"rate": 1.5}}], "output": "a"})";
  for (size_t size = 0; size < whole.size(); ++size) {
    EXPECT_FALSE(Parse<v1::Graph>(whole.substr(0, size) + "\n").ok()) << size;
  }
  EXPECT_THAT(OnlyError<v1::Graph>("{nodes: [\n{id: a}"),
              HasSubstr("the file ends before the [ on line 1 is closed"));
  EXPECT_THAT(OnlyError<v1::Graph>("output: \"a\n"), HasSubstr("ends inside quotes"));
  for (const char* rest : {"{}", ",", "\n---\noutput: b", "]"}) {
    EXPECT_FALSE(Parse<v1::Graph>(whole + rest).ok()) << rest;
  }
  EXPECT_EQ(Read<v1::Graph>("---\noutput: a\n---\n").output(), "a");
}

std::string Utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST(Parse, ReadsTextAsEditorsSaveIt) {
  for (const std::string& text : {
           std::string("\xEF\xBB\xBFnodes:\r\noutput: é😀\r\n"),
           std::string("nodes:\routput: é😀\r"),
           std::string("# 90\xB0 in Windows-1252\noutput: é😀"),
           std::string("\t{\n\t\"nodes\":\t[\n\t],\n\t\"output\":\"\\u00e9😀\"\t\n}"),
           Utf16(u"\uFEFFoutput: é😀\r\n", false),
           Utf16(u"\uFEFFoutput: é😀\r\n", true),
           std::string("\xFF\xFE\0\0", 4) +
               std::string(reinterpret_cast<const char*>(U"output: é😀"), 40),
       }) {
    EXPECT_EQ(Read<v1::Graph>(text).output(), "é😀");
  }
  EXPECT_EQ(Read<v1::Graph>(R"({"output": "\U0001F600"})").output(), "😀");
  EXPECT_EQ(Read<v1::Graph>(R"({"output": "\ud83d\uDE00"})").output(), "😀");
  EXPECT_THAT(OnlyError<v1::Graph>(R"({"output": "\ud83d"})"), HasSubstr("surrogate"));
  EXPECT_EQ(Read<v1::Graph>(R"({"output": "a\/b\\ud83d\\ude00"})").output(), R"(a/b\ud83d\ude00)");
  EXPECT_EQ(Read<v1::StepRequest>("{\"dt\":\t1\t,\n\t\"sequence\": 2\n\t}").sequence(), 2);
  EXPECT_THAT(OnlyError<v1::Graph>("output: caf\xE9"), HasSubstr("UTF-8"));
  EXPECT_THAT(OnlyError<v1::Graph>(Utf16(u"output: a", false)), HasSubstr("no byte order mark"));
  EXPECT_THAT(OnlyError<v1::Graph>(Utf16(u"\uFEFFoutput: a", true) + "b"), HasSubstr("cut off"));
  EXPECT_THAT(OnlyError<v1::Graph>("glTF\x02"), HasSubstr("not YAML or JSON"));
}

TEST(Parse, CountsColumnsInCharacters) {
  EXPECT_THAT(OnlyError<v1::Graph>("{output: éé, x: 1}"), HasSubstr("f:1:14:"));
  EXPECT_THAT(OnlyError<v1::Graph>(R"({output: "\ud83d\ude00", x: 1})"), HasSubstr("f:1:26:"));
  EXPECT_THAT(OnlyError<v1::Graph>(R"({output: "\U0001F600", x: 1})"), HasSubstr("f:1:24:"));
  EXPECT_THAT(OnlyError<v1::Graph>("{\n\t\"x\": 1}"), HasSubstr("f:2:2:"));
}

TEST(Parse, PlacesErrorsFarIntoAFile) {
  std::string wide;
  for (int i = 0; i < 1500; ++i) wide += "é";
  EXPECT_THAT(OnlyError<v1::Graph>(std::string(3000, '\n') + "{output: " + wide + ", bad: 1}"),
              testing::StartsWith("f:3001:1512:"));
}

TEST(Parse, ReadsTabsForIndentation) {
  const std::string expected =
      Read<v1::Graph>("nodes:\n  - id: a\n    clip:\n      name: b\n  - id: c").SerializeAsString();
  EXPECT_EQ(Read<v1::Graph>("nodes:\n  # One.\n\t- id: a\n\t\tclip:\n \n\t\t\tname: b\n\t- id: c")
                .SerializeAsString(),
            expected);
  for (const char* text : {"nodes:\n  - id: a\n\tclip:\n\t  name: b\n  - id: c",
                           "nodes:\n  - id: a\n    clip:\n      name: b\n\t- id: c",
                           "nodes:\n\t- id: a\n\t  clip:\n\t\tname: b\n\t- id: c"}) {
    EXPECT_THAT(OnlyError<v1::Graph>(text), HasSubstr("mixes tabs and spaces")) << text;
  }
  EXPECT_THAT(OnlyError<v1::Graph>("nodes:\n\t- id: a\n\t- {id: b"), HasSubstr("{ on line 3"));
}

TEST(Parse, RefusesDeepNestingAndAliasBombs) {
  for (const size_t depth : {300, 1'000'000}) {
    EXPECT_THAT(OnlyError<v1::Graph>(std::string(depth, '[')), HasSubstr("nested too deeply"));
  }
  EXPECT_THAT(OnlyError<v1::Graph>("nodes: &a [*a]"), HasSubstr("contains itself"));
  std::string bomb = "a0: &a0 [x]\n";
  for (int i = 1; i < 40; ++i) {
    const std::string last = "*a" + std::to_string(i - 1);
    bomb += "a" + std::to_string(i) + ": &a" + std::to_string(i) + " [";
    bomb.append(last).append(", ").append(last).append("]\n");
  }
  EXPECT_THAT(OnlyError<v1::Graph>(bomb), HasSubstr("aliases expand"));
}

TEST(SourceMap, PlacesErrorsFromElsewhere) {
  v1::Graph graph;
  const Parsed parsed = ParseInto(R"(nodes:
  - id: machine
    state_machine:
      states:
        name: only
        nodes:
          - {id: grow, gradual_scale_joints: {chain_start: tale1, alpha: x}}
)",
                                  "hero.yaml", &graph);
  const std::string grow = "nodes[0].state_machine.states[0].nodes[0].gradual_scale_joints";
  const auto line = [&](const std::string& path) {
    return parsed.source.Locate(path, "bad").ToString();
  };
  EXPECT_EQ(line(grow + ".chain_start"), R"(hero.yaml:7:60: node "grow": chain_start: bad)");
  EXPECT_EQ(line(grow + ".alpha.expression"), R"(hero.yaml:7:74: node "grow": alpha: bad)");
  EXPECT_EQ(line(grow + ".curve.keys"), R"(hero.yaml:7:24: node "grow": curve.keys: bad)");
  EXPECT_EQ(line("nodes[0]"), R"(hero.yaml:2:5: node "machine": bad)");
  EXPECT_EQ(line("output"), "hero.yaml:1:1: output: bad");

  EXPECT_EQ(parsed.source.Explain(InvalidField("id", "bad"), "nodes[0]").message(),
            R"(hero.yaml:2:9: node "machine": id: bad)");
  EXPECT_EQ(parsed.source.Explain(absl::UnavailableError("down")), absl::UnavailableError("down"));
}

}  // namespace
}  // namespace posewire::text
