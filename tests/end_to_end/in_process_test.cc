// The commands that need no server.

#include <gmock/gmock.h>

#include "tests/end_to_end/shell.h"

namespace posewire {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class InProcess : public ShellTest {};

TEST_F(InProcess, InfoListsBonesAndClips) {
  const auto info = Json("posewire info hero.glb --json");
  EXPECT_TRUE(info["bones"][0].at("parent").is_null());
  EXPECT_EQ(info["bones"][1]["parent"], info["bones"][0]["name"]);
  EXPECT_EQ(info["clips"][0]["name"], "idle");
  EXPECT_GT(info["clips"][0]["duration"], 0);
  EXPECT_THAT(Output("posewire info hero.glb"),
              AllOf(HasSubstr("    hips\n"), HasSubstr("  walk ")));
}

TEST_F(InProcess, PoseTakesTimesInAnyOrderAndHoldsTheEnds) {
  const auto poses = JsonLines(
      "posewire pose hero.glb --clip walk --json --time 0.5 --time 0 --time -3 --time 0.5 "
      "--time 1e6 --time 90");
  ASSERT_EQ(poses.size(), 6);
  EXPECT_NE(poses[0], poses[1]);
  EXPECT_EQ(poses[2], poses[1]);
  EXPECT_EQ(poses[3], poses[0]);
  EXPECT_EQ(poses[4], poses[5]);
  EXPECT_GT(poses[4]["bones"]["root"]["position"][2], poses[0]["bones"]["root"]["position"][2]);
}

TEST_F(InProcess, ImportFlagsAndFieldsScaleTheRig) {
  const auto height = [](const nlohmann::json& pose) -> double {
    return pose["bones"]["head"]["position"][1];
  };
  const std::string pose = "posewire pose --clip idle --time 0 --bone head --json hero.glb";
  EXPECT_NEAR(height(Json(pose + " --unit 2")), 2 * height(Json(pose)), 1e-3);
  Write("big.yaml", R"(
assets: hero.glb
import: {unit: 2}
graph: {nodes: {id: a, clip: {name: idle}}, output: a}
steps: {commands: {spawn: }, queries: {pose: {bones: head}}}
)");
  EXPECT_EQ(Json("posewire run big.yaml --json")["results"][0]["pose"], Json(pose + " --unit 2"));
}

TEST_F(InProcess, EveryInstructionSetGivesTheSameOutput) {
  const auto version = Json("posewire version --json");
  ASSERT_FALSE(version["simd"].empty());
  const std::string expected = Output("posewire run duel.yaml --json");
  for (const std::string name : version["simd"]) {
    EXPECT_EQ(Output("posewire run duel.yaml --json --simd " + name), expected) << name;
  }
}

TEST_F(InProcess, CommandsGoWithTheFirstRepeatAndQueriesWithTheLast) {
  Write("sub/a.yaml", R"(
assets: ..\hero.glb
graph: ../hero.yaml
steps:
  - dt: 0.1
    repeat: 3
    commands: [{character: 0, spawn: {}}, {character: 7, despawn: {}}]
    queries:
      - raycast: {origin: [9, 9, 9], direction: [0, 1, 0]}
      - pose: {character: 0, tick: 99}
)");
  const auto steps = JsonLines("posewire run sub/a.yaml --json");
  ASSERT_EQ(steps.size(), 3);
  EXPECT_EQ(steps[0]["command_errors"].size(), 1);
  EXPECT_EQ(steps[1]["command_errors"].size(), 0);
  EXPECT_EQ(steps[1]["results"].size(), 0);
  EXPECT_EQ(steps[2]["tick"], 3);
  EXPECT_EQ(steps[2]["results"][0]["raycast"].at("hits"), nlohmann::json::array());
  EXPECT_EQ(steps[2]["results"][1]["error"]["code"], "OUT_OF_RANGE");

  const Outcome readable = Run("posewire run sub/a.yaml");
  EXPECT_THAT(readable.out, AllOf(HasSubstr("had no effect"), HasSubstr("raycast: no hit")));
  EXPECT_THAT(readable.err, ContainsRegex("^sub/a.yaml:7:[0-9]+: warning: steps.0..commands.1."));
}

TEST_F(InProcess, StepsTakeSecondsAndTheScenariosDt) {
  Write("s.yaml", R"(
assets: hero.glb
graph: {nodes: {id: a, clip: {name: idle}}, output: a}
options: {rollback: true}
dt: 1/20
steps:
  - {seconds: 0.15, commands: {character: 1, spawn: {}}, queries: {raycast: {origin: [0, 0, 0], direction: [0, 0, 1]}}, query_every_step: true}
  - {dt: 0.1, repeat: 4}
  - {rollback_to: 4, repeat: 2}
)");
  const Outcome outcome = Run("posewire run s.yaml | grep ^tick | cut -d h -f 1");
  EXPECT_EQ(outcome.out,
            "tick 1  0.050 s  \ntick 2  0.100 s  \ntick 3  0.150 s  \ntick 6  0.350 s  \n");
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(JsonLines("posewire run s.yaml --json").size(), 9);
}

TEST_F(InProcess, WhatIsProbablyLeftOutGetsAWarning) {
  Write("s.yaml",
        "assets: hero.glb\ngraph: hero.yaml\nsteps:\n- repeat: 2\n  commands: {spawn: }\n  "
        "queries: {pose: }\n");
  for (const char* command : {"posewire run s.yaml", "posewire validate s.yaml"}) {
    EXPECT_THAT(Refusal(command, 0),
                AllOf(HasSubstr("s.yaml:4:11: warning: steps[0].repeat: no time passes"),
                      HasSubstr("steps[0].commands: it names no character"),
                      HasSubstr("steps[0].queries.pose: it names no character")));
  }
}

TEST_F(InProcess, PoseSamplesAWholeClip) {
  const auto poses = JsonLines("posewire pose hero.glb --clip walk --every 0.3 --json");
  ASSERT_EQ(poses.size(), 5);
  EXPECT_EQ(poses[3]["time"], 0.9);
  EXPECT_EQ(poses[4]["bones"], Json("posewire pose hero.glb --clip walk --time 1 --json")["bones"]);
}

TEST_F(InProcess, ValidateReportsTextAndCompilerErrorsTogether) {
  Write("bad.yaml", R"(nodes:
  - {id: walk, clip: {name: wlak}}
  - {id: run, clip: {nmae: run}}
  - {id: mix, blend: {a: walk, b: run, weight: .inf}}
output: mix
)");
  const Outcome outcome = Run("posewire validate hero.glb bad.yaml --json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.err,
            "bad.yaml:2:29: node \"walk\": name: no clip \"wlak\"; did you mean \"walk\"?\n"
            "bad.yaml:3:22: node \"run\": clip: no field \"nmae\"; did you mean \"name\"?\n"
            "bad.yaml:4:48: node \"mix\": weight: must be a finite number, not infinity\n");
  const auto report = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(report["valid"], false);
  EXPECT_EQ(report["errors"][0]["field"], "nodes[0].clip.name");
  EXPECT_EQ(report["errors"][2]["line"], 4);
}

TEST_F(InProcess, ValidateChecksEveryStepAndWarns) {
  Write("steps.yaml", R"(assets: hero.glb
graph:
  nodes: [{id: a, clip: {name: idle}}, {id: s, save_cached_pose: {name: unused, input: a}}]
  output: a
steps: [{dt: -1}, {dt: 1}, {dt: 61}]
)");
  EXPECT_THAT(Refusal("posewire validate steps.yaml"),
              AllOf(HasSubstr("steps.yaml:5:14: steps[0].dt: "),
                    HasSubstr("steps.yaml:5:33: steps[2].dt: "),
                    ContainsRegex("steps.yaml:3:[0-9]+: warning: node \"s\"")));
  EXPECT_THAT(Output("posewire validate duel.yaml"), HasSubstr("duel.yaml is valid"));
}

TEST_F(InProcess, ValidateDrawsTheGraph) {
  EXPECT_THAT(Output("posewire validate hero.yaml hero.glb --draw mermaid"),
              AllOf(testing::StartsWith("flowchart"), HasSubstr("-.->|\"leaping\"|")));
  EXPECT_THAT(Output("posewire validate duel.yaml --draw dot"),
              AllOf(testing::StartsWith("digraph"), HasSubstr("subgraph cluster_")));
}

TEST_F(InProcess, ProposedHitboxesCanBePastedIntoAGraph) {
  Write("plain.yaml", "nodes: {id: a, clip: {name: idle}}\noutput: a\n");
  Output("posewire hitboxes hero.glb >> plain.yaml && posewire validate plain.yaml hero.glb");
  EXPECT_THAT(Contents(Path("plain.yaml")), HasSubstr("bone: head"));
}

TEST_F(InProcess, InspectShowsAScenarioAtATick) {
  Write("wait.yaml", R"(
assets: hero.glb
graph: hero.yaml
steps:
  - {dt: 0.1, commands: {character: 4, spawn: {}}}
  - dt: 0.1
    repeat: 2
    commands: {character: 4, play_montage: {name: attack}}
  - dt: 0.1
    commands: {character: 4, set_mask_weight: {node: layers, weight: 1, blend_time: 1}}
)");
  EXPECT_THAT(Output("posewire inspect wait.yaml --tick 1"),
              AllOf(HasSubstr("Character 4 at tick 1"), HasSubstr("(state_machine)"),
                    HasSubstr("off"), Not(HasSubstr("pending")), Not(HasSubstr(" ns"))));
  EXPECT_THAT(Output("posewire inspect wait.yaml --cost"),
              AllOf(HasSubstr("pending"), ContainsRegex("total +[0-9]+ ns")));
  EXPECT_EQ(Json("posewire inspect wait.yaml --json")["montages"][0]["name"], "attack");
  EXPECT_THAT(Refusal("posewire inspect wait.yaml --tick 9"), HasSubstr("ends at tick 4"));
}

TEST_F(InProcess, ReplayRepeatsARunAndDiffFindsWhereTwoPart) {
  const std::string run = Output("posewire run duel.yaml --json --record a.pwrec");
  EXPECT_EQ(Output("posewire replay a.pwrec --steps --json"), run);
  EXPECT_EQ(Json("posewire replay a.pwrec --json")["finished"], true);
  EXPECT_EQ(Json("posewire diff a.pwrec a.pwrec --json")["same"], true);

  for (const std::string speed : {"1", "2"}) {
    Write(speed + ".yaml",
          "{assets: hero.glb, graph: hero.yaml, steps: [{dt: 0.1, repeat: 2, commands: {character: "
          "5, "
          "spawn: {}}}, {dt: 0.1, commands: {character: 5, set: {aim_yaw: " +
              speed + "}}}]}");
  }
  Output("for n in 1 2; do posewire run $n.yaml --record $n.pwrec --snapshot $n.pwsnap; done");
  for (const char* command : {"posewire diff 1.pwrec 2.pwrec", "posewire diff 1.pwsnap 2.pwsnap"}) {
    const Outcome outcome = Run(command);
    EXPECT_EQ(outcome.status, 3);
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("tick 3, character 5"), HasSubstr("aim_yaw")));
    EXPECT_EQ(outcome.err, "");
  }
  for (const std::string rest : {"gone.pwrec", "hero.glb", "1.pwsnap", "2.pwrec >/dev/full"}) {
    EXPECT_NE(Refusal("posewire diff 1.pwrec " + rest, 1), "");
  }
}

TEST_F(InProcess, DemoTellsOfTheRewoundHitAndKeepsEditedFiles) {
  EXPECT_THAT(
      Output("mkdir tmp; TMPDIR=tmp posewire demo; rmdir tmp"),
      AllOf(HasSubstr("(_)"), HasSubstr("footstep"), HasSubstr("now: it misses"),
            HasSubstr("rewound 200 ms: it hits character 1"), HasSubstr("it meets character 2")));
  Write("mine/hero.yaml", "# mine");
  EXPECT_THAT(Refusal("posewire demo mine --write-only", 0), HasSubstr("is kept"));
  EXPECT_EQ(Contents(Path("mine/hero.yaml")), "# mine");
  EXPECT_EQ(Contents(Path("mine/hero.glb")), Contents(Path("hero.glb")));
}

TEST_F(InProcess, NodeReferenceInTheManualIsCurrent) {
  EXPECT_EQ(Output("posewire nodes --markdown"), Contents(POSEWIRE_DOCS_DIR "/nodes.md"))
      << "Run: build/bin/posewire nodes --markdown > docs/nodes.md";
}

TEST_F(InProcess, EveryNodeKindAndFieldIsDescribed) {
  const auto kinds = Json("posewire nodes --json")["nodes"];
  ASSERT_FALSE(kinds.empty());
  for (const auto& kind : kinds) {
    EXPECT_NE(kind["description"], "") << kind["kind"];
    for (const auto& field : kind["fields"]) {
      EXPECT_NE(field["description"], "") << field["path"];
    }
  }
  EXPECT_THAT(Output("posewire nodes blend"),
              AllOf(HasSubstr("weight (value)"), Not(HasSubstr("pole"))));
}

TEST_F(InProcess, ProgressShowsAtATerminalOnly) {
  // Once the run has begun, the reader's delay stalls it at a full pipe.
  Write("long.yaml", "{assets: hero.glb, graph: hero.yaml, steps: {dt: 0.01, repeat: 9000}}");
  Write("slow.sh", "posewire run long.yaml --json | { head -c 1; sleep 0.5; cat; } >/dev/null");
  EXPECT_THAT(Output("script -qec 'sh slow.sh' /dev/null"), HasSubstr("Playing: "));
  EXPECT_EQ(Run("sh slow.sh").err, "");
}

}  // namespace
}  // namespace posewire
