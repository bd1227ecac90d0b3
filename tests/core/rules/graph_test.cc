// Values, the wiring of nodes, relevance, and cached poses.
#include "client/text/parse.h"

#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

TEST(GraphFile, UnknownFieldsAndDuplicateKeysAreErrors) {
  EXPECT_TRUE(text::Parse<v1::Graph>("{nodes: {id: n, clip: {name: a}}}").ok());
  EXPECT_FALSE(text::Parse<v1::Graph>("{nodes: {id: n, clip: {name: a, speed: 1}}}").ok());
  EXPECT_FALSE(text::Parse<v1::Graph>("{nodes: {id: n, clip: {name: a, name: b}}}").ok());
}

TEST(GraphFile, AParameterHoldsItsDefaultUntilSet) {
  Stage stage(R"(
    parameters:
      - {name: f, float: 0.5}
      - {name: i, int: 2}
      - {name: yes, bool: true}
      - {name: v, vector: [0, 0.25, 0]}
    nodes: {id: play, clip: {name: a, rate: "yes ? f * i + v.y : 1/2"}}
    output: play)");
  stage.Step(1);
  EXPECT_THAT(stage.Time("a"), IsAbout(1.25));
  stage.Step(1, "{set: {i: -1, v: [0, 1.5, 0]}}");
  EXPECT_THAT(stage.Time("a"), IsAbout(2.25));
  stage.Step(1, "{set: {yes: false}}");
  EXPECT_THAT(stage.Time("a"), IsAbout(2.75));
}

TEST(GraphFile, AValueIsANumberABooleanOrAnExpression) {
  for (const auto& [rate, time] :
       {std::pair{"2", 1.0}, {"true", 0.5}, {"false", 0.0}, {"'3 / 2'", 0.75}, {"'1 / 0'", 0.0}}) {
    Stage stage(Fill("{nodes: {id: n, clip: {name: a, rate: $0}}, output: n}", {rate}));
    stage.Step(0.5);
    EXPECT_THAT(stage.Time("a"), IsAbout(time)) << rate;
  }
}

TEST(GraphFile, NodeIdsAreUniqueAcrossStates) {
  EXPECT_THAT(CompileErrors(R"(
    nodes: {id: twin, state_machine: {states: {name: s, nodes: {id: twin, clip: {name: a}}, output: twin}}}
    output: twin)"),
              HasSubstr("twin"));
}

TEST(GraphFile, AnInputNamesANodeOfTheSameList) {
  const std::string graph = R"(
    nodes:
      - {id: outer, clip: {name: a}}
      - id: machine
        state_machine:
          states: {name: s, nodes: [{id: inner, clip: {name: b}}, {id: in, slot: {source: $0}}], output: in}
      - {id: mix, blend: {a: machine, b: $1, weight: 0.5}}
    output: mix)";
  EXPECT_EQ(CompileErrors(Fill(graph, {"inner", "outer"})), "");
  EXPECT_THAT(CompileErrors(Fill(graph, {"outer", "outer"})), HasSubstr("slot.source"));
  EXPECT_THAT(CompileErrors(Fill(graph, {"inner", "inner"})), HasSubstr("blend.b"));
}

TEST(GraphFile, ACycleIsAnErrorThatNamesItsMembers) {
  EXPECT_THAT(
      CompileErrors(R"(
    nodes:
      - {id: leaf, clip: {name: a}}
      - {id: hen, blend: {a: leaf, b: egg, weight: 0}}
      - {id: egg, slot: {source: hen}}
      - {id: top, slot: {source: egg}}
    output: top)"),
      AllOf(HasSubstr("cycle"), HasSubstr("hen"), HasSubstr("egg"), Not(HasSubstr("leaf"))));
}

TEST(GraphFile, EveryErrorIsReportedAtOnce) {
  EXPECT_THAT(CompileErrors(R"(
    hitboxes: {name: skull, bone: haed, sphere: {radius: 1}}
    nodes:
      - {id: first, clip: {name: wlak}}
      - {id: mix, blend: {a: first, b: frist, weight: sped}}
    output: mix)"),
              AllOf(HasSubstr("haed"), HasSubstr("wlak"), HasSubstr("frist"), HasSubstr("sped")));
}

TEST(Relevance, ASharedNodeUpdatesOnceWithTheSumOfItsWeights) {
  Stage stage(R"(
    clips: {name: a, notifies: {name: tick, time: 0.25}}
    nodes:
      - {id: top, blend: {a: shared, b: inner, weight: 0.5}}
      - {id: inner, blend: {a: other, b: shared, weight: 0.5}}
      - {id: shared, clip: {name: a}}
      - {id: other, clip: {name: b}}
    output: top)");
  const v1::StepResponse& reply = stage.Step(0.5);
  ASSERT_EQ(reply.events_size(), 1);
  EXPECT_THAT(reply.events(0).weight(), IsAbout(0.75));
  EXPECT_THAT(stage.Time("a"), IsAbout(0.5));
  EXPECT_EQ(stage.SampleCount("a"), 1);
}

TEST(Relevance, TheSumIsAtMostOne) {
  Stage stage(R"(
    clips: {name: a, notifies: {name: tick, time: 0.25}}
    nodes:
      - {id: shared, clip: {name: a}}
      - {id: top, multi_blend_per_bone: {source: shared, masks: {input: shared, branches: {bone: arm}}}}
    output: top)");
  EXPECT_EQ(stage.Step(0.5).events().at(0).weight(), 1);
}

TEST(Relevance, ItIsTheProductOfTheWeightsAbove) {
  Stage stage(R"(
    nodes:
      - {id: faint, clip: {name: a}}
      - {id: other, clip: {name: b}}
      - {id: inner, blend: {a: other, b: faint, weight: 0.003}}
      - {id: top, blend: {a: other, b: inner, weight: 0.003}}
    output: top)");
  stage.Step(0.5);
  EXPECT_EQ(stage.SampleCount("a"), 0);
}

constexpr char kSwitchedClip[] = R"(
  parameters: {name: show, bool: true}
  clips: {name: b, notifies: {name: tick, time: 1}}
  nodes:
    - {id: first, clip: {name: a}}
    - {id: second, tick_when_irrelevant: $0, clip: {name: b}}
    - {id: mix, blend: {a: first, b: second, weight: show}}
  output: mix)";

TEST(Relevance, ANodeWithoutItPausesAndResumes) {
  Stage stage(Fill(kSwitchedClip, {"false"}));
  stage.Step(0.5);
  stage.Step(2, "{set: {show: false}}");
  EXPECT_EQ(stage.SampleCount("b"), 0);
  stage.Step(0.25, "{set: {show: true}}");
  EXPECT_THAT(stage.Time("b"), IsAbout(0.75));
}

TEST(Relevance, TickWhenIrrelevantRunsTheClockSilently) {
  Stage stage(Fill(kSwitchedClip, {"true"}));
  stage.Step(0.5);
  stage.Step(2, "{set: {show: false}}");
  EXPECT_EQ(stage.SampleCount("b"), 0);
  EXPECT_THAT(stage.Notifies(), IsEmpty());
  stage.Step(0.25, "{set: {show: true}}");
  EXPECT_THAT(stage.Time("b"), IsAbout(2.75));
  EXPECT_THAT(stage.Notifies(), IsEmpty());
}

// `a` is saved two machines deep, in the state `home`, where nothing consumes it. A user outside
// has the weight `outside`, and `go` flips between `away` and `home`.
constexpr char kDeepSave[] = R"(
  parameters: [{name: go, trigger: {}}, {name: outside, float: 0.5}]
  clips: {name: a, notifies: {name: tick, time: 0.25}}
  nodes:
    - id: outer
      state_machine:
        states:
          - {name: away, nodes: {id: other, clip: {name: b}}, output: other}
          - name: home
            output: inner
            nodes:
              id: inner
              state_machine:
                states:
                  name: only
                  output: shown
                  nodes:
                    - {id: saved, clip: {name: a}}
                    - {id: save, save_cached_pose: {name: legs, input: saved}}
                    - {id: shown, clip: {name: c}}
        transitions: [{from: away, to: home, when: go}, {from: home, to: away, when: go}]
    - {id: use, use_cached_pose: {name: legs}}
    - {id: mix, blend: {a: outer, b: use, weight: outside}}
  output: mix)";

TEST(CachedPose, UpdatesForItsUsersWhileItsStateIsInactive) {
  Stage stage(kDeepSave);
  stage.Step(0.5);
  EXPECT_THAT(stage.Weight("a"), IsAbout(0.5));
  EXPECT_THAT(stage.Time("a"), IsAbout(0.5));
  EXPECT_THAT(stage.Notifies(), ElementsAre("tick"));
}

TEST(CachedPose, PausesWithoutUsersWhileItsStateIsActive) {
  Stage stage(kDeepSave);
  stage.Step(0.5, "{set: {go: true}}");
  stage.Step(1, "{set: {outside: 0}}");
  EXPECT_EQ(stage.SampleCount("a"), 0);
  stage.Step(0.25, "{set: {outside: 0.5}}");
  EXPECT_THAT(stage.Time("a"), IsAbout(0.75));
}

TEST(CachedPose, EnteringItsStateLeavesItAloneIfItWasUsedInThePreviousStep) {
  Stage stage(kDeepSave);
  stage.Step(0.5);
  stage.Step(0.25, "{set: {go: true}}");
  EXPECT_THAT(stage.Time("a"), IsAbout(0.75));
}

TEST(CachedPose, EnteringItsStateRestartsItOtherwise) {
  Stage stage(kDeepSave);
  stage.Step(0.5);
  stage.Step(0.5, "{set: {outside: 0}}");
  stage.Step(0.125, "{set: {go: true, outside: 0.5}}");
  EXPECT_THAT(stage.Time("a"), IsAbout(0.125));
}

// Both states use a blend that is saved outside the machine.
constexpr char kOuterSave[] = R"(
  parameters: {name: go, trigger: {}}
  nodes:
    - {id: first, clip: {name: a}}
    - {id: second, clip: {name: b}}
    - {id: both, blend: {a: first, b: second, weight: 0.5}}
    - {id: save, save_cached_pose: {name: legs, input: both}}
    - id: machine
      state_machine:
        states:
          - {name: here, nodes: {id: use1, use_cached_pose: {name: legs}}, output: use1}
          - {name: there, nodes: {id: use2, use_cached_pose: {name: legs}}, output: use2}
        transitions: {from: here, to: there, when: go, duration: 1}
  output: machine)";

TEST(CachedPose, IsUpdatedAndEvaluatedOnceHoweverManyUseIt) {
  Stage stage(kOuterSave);
  stage.Step(0.5);
  const int operations = stage.Inspect().recipe_size();
  stage.Step(0.5, "{set: {go: true}}");
  EXPECT_THAT(stage.Time("a"), IsAbout(1));
  EXPECT_EQ(stage.SampleCount("a"), 1);
  EXPECT_EQ(stage.SampleCount("b"), 1);
  EXPECT_LE(stage.Inspect().recipe_size(), operations + 1);  // The cross-fade.
}

TEST(CachedPose, AnUnusedSaveIsPrunedWithAWarning) {
  Stage stage(R"(
    nodes:
      - {id: shown, clip: {name: a}}
      - {id: spare, clip: {name: b}}
      - {id: save, save_cached_pose: {name: forgotten, input: spare}}
    output: shown)");
  stage.Step(0.5);
  EXPECT_EQ(stage.SampleCount("b"), 0);
  std::string warnings;
  for (const GraphWarning& warning : stage.session().graph()->warnings) {
    warnings += warning.message;
  }
  EXPECT_THAT(warnings, HasSubstr("forgotten"));
  EXPECT_TRUE(stage.session().graph()->outlines.at(2).pruned);
  EXPECT_THAT(CompileYaml(kDeepSave).value()->warnings, IsEmpty());
}

TEST(CachedPose, AnUnknownNameOrACycleThroughItIsAnError) {
  const std::string graph = R"(
    nodes:
      - {id: use, use_cached_pose: {name: $0}}
      - {id: save, save_cached_pose: {name: legs, input: use}}
    output: use)";
  EXPECT_THAT(CompileErrors(Fill(graph, {"lgs"})), HasSubstr("did you mean \"legs\""));
  EXPECT_THAT(CompileErrors(Fill(graph, {"legs"})), AllOf(HasSubstr("cycle"), HasSubstr("save")));
}

}  // namespace
}  // namespace posewire::test
