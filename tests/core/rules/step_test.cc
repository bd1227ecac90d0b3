// The order of a step, sequence numbers and refusals.
#include <cmath>

#include "core/base/status.h"

#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::MatchesRegex;
using ::testing::StartsWith;

// The weight of `b` shows the expression.
std::string Showing(const std::string& expression, const std::string& variables = "") {
  return Fill(R"(
    parameters: [{name: x, float: 0}, {name: go, trigger: {}}]
    variables: [$1]
    clips: {name: a, notifies: {name: tick, time: 0.5}}
    montages: {name: hit, slot: action, clip: rest}
    nodes:
      - {id: first, clip: {name: a}}
      - {id: second, clip: {name: b}}
      - {id: mix, blend: {a: first, b: second, weight: "$0"}}
      - {id: under, clip: {name: rest}}
      - {id: action, slot: {source: under}}
      - {id: body, multi_blend_per_bone: {source: mix, masks: {input: action, branches: {bone: hips}}}}
    output: body)",
              {expression, variables});
}

TEST(Step, TickNIsTheStateAfterTheNthStep) {
  Stage stage(Showing("0"));
  EXPECT_EQ(stage.Step(0.25).tick(), 1);
  EXPECT_EQ(stage.Step(0).tick(), 2);
}

TEST(Step, CommandsApplyInOrder) {
  Stage stage(Showing("x"));
  stage.Step(0, "{set: {x: 1}}, {set: {x: 0.25}}");
  EXPECT_THAT(stage.Weight("b"), IsAbout(0.25));
  stage.Step(0, "{set: {x: 1}}, {despawn: {}}, {spawn: {}}");
  EXPECT_THAT(stage.Weight("b"), IsAbout(0));
}

TEST(Step, ANewCharacterTakesPartAndItsClipsHaveAlreadyPlayed) {
  Stage stage(Showing("0"));
  stage.Step(0.25);
  stage.Step(0.5, "{character: 2, spawn: {}}");
  EXPECT_THAT(stage.Time("a"), IsAbout(0.75));
  EXPECT_THAT(stage.Local("dial_a", "character: 2").position, IsNear({1, 0.5, 0}));
}

TEST(Step, VariablesSeeThisStepsParametersAndEarlierVariables) {
  Stage stage(Showing("w", "{name: v, expression: x / 2}, {name: w, expression: v / 2}"));
  stage.Step(0, "{set: {x: 1}}");
  EXPECT_THAT(stage.Weight("b"), IsAbout(0.25));
}

TEST(Step, VariablesSeeMontagesAfterTheyAdvance) {
  Stage stage(Showing("busy", R"x({name: busy, expression: "montage_playing('hit')"})x"));
  stage.Step(0.75, "{play_montage: {name: hit}}");
  EXPECT_THAT(stage.Weight("b"), IsAbout(1));
  stage.Step(0.25);
  EXPECT_THAT(stage.Weight("b"), IsAbout(0));
}

TEST(Step, AVariableThatNamesItselfReadsThePreviousStep) {
  Stage stage(Showing("count", "{name: count, expression: count + 0.25}"));
  stage.Step(0);
  EXPECT_THAT(stage.Weight("b"), IsAbout(0.25));
  stage.Step(0);
  EXPECT_THAT(stage.Weight("b"), IsAbout(0.5));
}

TEST(Step, AVariableThatNamesALaterOneReadsThePreviousStep) {
  Stage stage(Showing("early", "{name: early, expression: late}, {name: late, expression: '0.5'}"));
  stage.Step(0);
  EXPECT_THAT(stage.Weight("b"), IsAbout(0));
  stage.Step(0);
  EXPECT_THAT(stage.Weight("b"), IsAbout(0.5));
}

TEST(Step, AVariableThatIsNotFiniteCountsAsZero) {
  Stage stage(Showing("v + 1/2", "{name: v, expression: 1 / x}"));
  stage.Step(0);
  EXPECT_THAT(stage.Weight("b"), IsAbout(0.5));
}

TEST(Step, ATriggerLastsOneStepWhetherUsedOrNot) {
  Stage stage(Showing("x && go"));
  stage.Step(0, "{set: {go: true, x: 1}}");
  EXPECT_THAT(stage.Weight("b"), IsAbout(1));
  stage.Step(0, "{set: {go: true, x: 0}}");
  stage.Step(0, "{set: {x: 1}}");
  EXPECT_THAT(stage.Weight("b"), IsAbout(0));
}

TEST(Step, QueriesAreAnsweredLastAndInOrder) {
  Stage stage(Showing("0"));
  stage.Step(0.25);
  const v1::StepResponse reply = stage
                                     .Send(R"(
    dt: 0.5
    queries:
      - pose: {character: 1, bones: dial_a}
      - pose: {character: 9}
      - raycast: {origin: [0, 0, 0], direction: [0, 0, 1]})")
                                     .value();
  ASSERT_EQ(reply.results_size(), 3);
  EXPECT_THAT(reply.results(0).pose().bones().at(0).position().y(), IsAbout(0.75));
  EXPECT_EQ(reply.results(1).error().code(), "NOT_FOUND");
  EXPECT_TRUE(reply.results(2).has_raycast());
}

TEST(Step, DtIsFromZeroToSixtySeconds) {
  Stage stage(Showing("0"));
  v1::StepRequest request;
  for (const double dt : {-1e-12, 60.000001, std::nan(""), HUGE_VAL}) {
    request.set_dt(dt);
    const absl::Status status = stage.Send(request).status();
    EXPECT_EQ(status.code(), absl::StatusCode::kInvalidArgument) << dt;
    EXPECT_EQ(ToError(status).field(), "dt");
  }
  EXPECT_EQ(stage.Step(60).tick(), 1);
}

TEST(Step, TheHashCoversTheTickAndTheState) {
  Stage stage(Showing("0"));
  Stage same(Showing("0"));
  Stage other(Showing("0"));
  stage.Step(0.25);
  same.Step(0.25);
  other.Step(0.25, "{set: {x: 1e-9}}");
  EXPECT_THAT(stage.session().Hash(), MatchesRegex("[0-9a-f]{16}"));
  EXPECT_EQ(stage.session().Hash(), same.session().Hash());
  EXPECT_NE(stage.session().Hash(), other.session().Hash());
  EXPECT_NE(same.Send("{want_hash: true}")->hash(), stage.session().Hash());
  EXPECT_EQ(same.reply().hash(), same.session().Hash());
}

TEST(Step, AMalformedStepIsRefusedWholeAndNamesTheField) {
  Stage stage(Showing("x"), TestRig(), "{rollback: true}");
  stage.Steps(3, 0.125);
  const std::string before = stage.session().Save().SerializeAsString();
  const auto expect_refused = [&](const std::string& command, const std::string& query,
                                  const std::string& field) {
    const absl::Status status = stage
                                    .Send(Fill(R"(
      dt: 0.5
      rollback_to: 2
      commands: [{character: 1, set: {x: 1}}, {character: 2, spawn: {}}, $0]
      queries: [$1])",
                                               {command, query}))
                                    .status();
    EXPECT_THAT(ToError(status).field(), StartsWith(field)) << command << query << status;
    EXPECT_TRUE(stage.session().Save().SerializeAsString() == before) << command << query;
  };
  for (const std::string command : {
           "{character: 1}",
           "{character: 1, set: {y: 1}}",
           "{character: 2, set: {x: [1, 2, 3]}}",
           "{character: 1, move: {rotation: [0, 0, 0, 0]}}",
           "{character: 1, play_montage: {name: miss}}",
           "{character: 1, play_montage: {name: hit, rate: 0}}",
           "{character: 1, stop_montage: {name: hit, blend_out: -1}}",
           "{character: 1, set_mask_weight: {node: mix}}",
           "{character: 1, set_mask_weight: {node: body, mask: 1}}",
           "{character: 1, set_mask_weight: {node: body, weight: 2}}",
           "{character: 1, set_lod: {name: far}}",
           "{character: 1, swap_graph: {graph: other}}",
       }) {
    expect_refused(command, "", "commands[2]");
  }
  for (const std::string query :
       {"{}", "{raycast: {origin: [0, 0, 0]}}", "{pose: {character: 1, bones: tail}}"}) {
    expect_refused("{character: 2, despawn: {}}", query, "queries[0]");
  }
}

TEST(Step, ANumberThatIsNotFiniteOrAnUnknownFieldIsRefused) {
  Stage stage(Showing("x"));
  stage.Step(0);
  const auto good = FromYaml<v1::StepRequest>("{commands: {character: 1, set: {x: 1}}}");
  v1::StepRequest bad = good;
  bad.mutable_commands(0)->mutable_set()->mutable_parameters(0)->set_number(std::nan(""));
  EXPECT_EQ(stage.Send(bad).status().code(), absl::StatusCode::kInvalidArgument);
  bad = good;
  v1::SetParameters* set = bad.mutable_commands(0)->mutable_set();
  v1::SetParameters::GetReflection()->MutableUnknownFields(set)->AddVarint(999, 1);
  EXPECT_EQ(ToError(stage.Send(bad).status()).reason(), "UNKNOWN_FIELD");
  EXPECT_EQ(stage.session().tick(), 1);
}

TEST(Step, ACommandThatTheStateRulesOutFailsAlone) {
  Stage stage(Showing("x"));
  stage.Step(0);
  const v1::StepResponse reply = stage
                                     .Send(R"(
    commands:
      - {character: 7, set: {x: 1}}
      - {character: 1, set: {x: 0.5}}
      - {character: 1, spawn: {}})")
                                     .value();
  ASSERT_EQ(reply.command_errors_size(), 2);
  EXPECT_THAT(reply.command_errors(0).field(), StartsWith("commands[0]"));
  EXPECT_THAT(reply.command_errors(1).field(), StartsWith("commands[2]"));
  EXPECT_THAT(stage.Weight("b"), IsAbout(0.5));
}

TEST(Sequence, TheNextNumberAppliesAndZeroStandsForIt) {
  Stage stage(Showing("0"));
  EXPECT_EQ(stage.Send("{sequence: 1}")->sequence(), 1);
  EXPECT_EQ(stage.Send("{sequence: 0}")->sequence(), 2);
  EXPECT_EQ(stage.Send("{sequence: 3}")->tick(), 3);
}

TEST(Sequence, ARepeatReturnsTheSameReplyAndAppliesNothing) {
  Stage stage(Showing("0"));
  stage.Step(0.25);
  const std::string step =
      "{sequence: 2, dt: 0.5, want_hash: true, queries: {pose: {character: 1}}}";
  const std::string first = stage.Send(step)->DebugString();
  EXPECT_EQ(stage.Send(step)->DebugString(), first);
  EXPECT_THAT(stage.Notifies(), ElementsAre("tick"));
  EXPECT_THAT(stage.Time("a"), IsAbout(0.75));
  EXPECT_EQ(stage.Restore(stage.session().Save())->Send(step)->DebugString(), first);
}

TEST(Sequence, AGapOrAnOlderNumberFailsAndChangesNothing) {
  Stage stage(Showing("0"));
  stage.Steps(3, 0.125);
  const std::string hash = stage.session().Hash();
  EXPECT_FALSE(stage.Send("{sequence: 5, dt: 1}").ok());
  EXPECT_FALSE(stage.Send("{sequence: 2, dt: 1}").ok());
  EXPECT_FALSE(stage.Send("{sequence: 4, dt: -1}").ok());
  EXPECT_EQ(stage.session().Hash(), hash);
  EXPECT_TRUE(stage.Send("{sequence: 4}").ok());
  EXPECT_THAT(stage.Notifies(), IsEmpty());
}

}  // namespace
}  // namespace posewire::test
