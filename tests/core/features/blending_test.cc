// Blend spaces, sync groups and selectors.

#include <algorithm>

#include "tests/support/random.h"
#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(BlendSpace, MixesTheTwoSamplesAroundAPointOnALine) {
  Stage stage(R"({parameters: {name: x, float: 0}, output: space, nodes: {id: space, blend_space:
      {x: x, samples: [{clip: c, x: 5}, {clip: a, x: 0}, {clip: b, x: 1}]}}})");
  stage.Step(0.1, "{set: {x: 2}}");
  EXPECT_THAT(stage.Weight("b"), IsAbout(0.75));
  EXPECT_THAT(stage.Weight("c"), IsAbout(0.25));
  EXPECT_EQ(stage.SampleCount("a"), 0);
  stage.Step(0.1, "{set: {x: -7}}");
  EXPECT_THAT(stage.Weight("a"), IsAbout(1));
}

TEST(BlendSpace, GivesBarycentricWeightsOnAPlaneAndClampsToItsEdge) {
  Stage stage(R"({parameters: {name: p, vector: [0.2, 3, 0]}, output: space, nodes: {id: space,
      blend_space: {x: p.x, y: p.y, samples: [{clip: a}, {clip: b, x: 1}, {clip: c, y: 10}]}}})");
  stage.Step(0.1);
  EXPECT_THAT(stage.Weight("a"), IsAbout(0.5));
  EXPECT_THAT(stage.Weight("b"), IsAbout(0.2));
  EXPECT_THAT(stage.Weight("c"), IsAbout(0.3));
  stage.Step(0.1, "{set: {p: [1, 10, 0]}}");
  EXPECT_THAT(stage.Weight("b"), IsAbout(0.5));
  EXPECT_THAT(stage.Weight("c"), IsAbout(0.5));
}

TEST(BlendSpace, RefusesSamplesThatItCannotPlace) {
  const std::string graph = "{output: s, nodes: {id: s, blend_space: {x: 0, samples: [$0]}}}";
  EXPECT_THAT(CompileErrors(Fill(graph, {"{clip: a}, {clip: b}"})),
              HasSubstr("same place as sample 0"));
  EXPECT_THAT(CompileErrors(Fill(graph, {"{clip: a, y: 1}"})), HasSubstr("samples[0].y"));
  EXPECT_THAT(CompileErrors(Fill(graph, {""})), HasSubstr("from 1 to 64"));
}

// `one` lasts 1 s and `two` 2 s. Their steps fall on opposite sides of the markers.
constexpr char kGaits[] = R"(
parameters: [{name: mix, float: 0}, {name: rate, float: 1}]
clips:
  - name: one
    markers: [{name: left, time: 0.2}, {name: right, time: 0.6}]
    notifies: [{name: left, time: 0.23}, {name: right, time: 0.55}]
  - name: two
    markers: [{name: right, time: 0.5}, {name: left, time: 1.5}]
    notifies: [{name: left, time: 1.4}, {name: right, time: 0.6}]
nodes:
  - {id: slow, clip: {name: two, sync_group: feet, rate: rate}}
  - {id: fast, clip: {name: one, sync_group: feet, rate: rate}}
  - {id: gait, blend: {a: fast, b: slow, weight: mix}}
output: gait
)";

TEST(SyncGroup, ALoneMemberKeepsItsOwnClock) {
  Stage stage(kGaits);
  stage.Step(0.3);
  EXPECT_THAT(stage.Time("one"), IsAbout(0.3));
}

TEST(SyncGroup, AMemberJoinsAtTheSamePlaceBetweenTheSameMarkers) {
  Stage stage(kGaits);
  stage.Step(0.3);  // A quarter of the way from left to right.
  stage.Step(0, "{set: {mix: 0.4}}");
  EXPECT_THAT(stage.Time("two"), IsAbout(1.75));
  EXPECT_THAT(stage.Notifies(), IsEmpty());
}

TEST(SyncGroup, RunsAtTheWeightedMeanOfItsMembersPaces) {
  Stage stage(kGaits);
  stage.Step(0.4, "{set: {mix: 0.25}}");  // 0.75 * 1 + 0.25 * 0.5 laps a second.
  EXPECT_THAT(stage.Time("one"), IsAbout(0.35));
  EXPECT_THAT(stage.Time("two"), IsAbout(1.875));
}

TEST(SyncGroup, WithoutMarkersMembersKeepTheSameShareOfTheirLength) {
  Stage stage(R"({output: s, nodes: {id: s, blend_space:
      {x: 0.5, samples: [{clip: one}, {clip: two, x: 1}]}}})");
  stage.Steps(7, 0.25);
  EXPECT_THAT(stage.Time("two"), IsAbout(2 * stage.Time("one")));
  EXPECT_THAT(stage.Time("one"), IsAbout(1.75 * 0.75 - 1));
}

TEST(SyncGroup, OnlyTheHeaviestMemberSendsNotifies) {
  Stage stage(kGaits);
  stage.Step(4, "{set: {mix: 0.6}}");
  EXPECT_THAT(stage.Notifies(), testing::SizeIs(testing::Ge(5)));
  for (const v1::Event& event : stage.reply().events()) EXPECT_EQ(event.node(), "slow");
}

TEST(SyncGroup, AHeavierIdleDoesNotSilenceTheFootsteps) {
  Stage stage(R"({clips: {name: one, notifies: {name: step, time: 0.5}}, output: s,
      nodes: {id: s, blend_space: {x: 0.2, samples: [{clip: rest}, {clip: one, x: 1}]}}})");
  stage.Step(2);
  EXPECT_THAT(stage.Notifies(), ElementsAre("step", "step"));
}

TEST(SyncGroup, AMisspeltMarkerIsBlamedOnItsOwnClip) {
  const std::string errors = CompileErrors(R"({output: s,
      clips: [{name: a, markers: {name: typo}}, {name: b, markers: {name: l}}, {name: c, markers: {name: l}}],
      nodes: {id: s, blend_space: {x: 0, samples: [{clip: a}, {clip: b, x: 1}, {clip: c, x: 2}]}}})");
  EXPECT_THAT(errors, HasSubstr("samples[0].clip"));
  EXPECT_THAT(errors, testing::Not(HasSubstr("samples[1]")));
}

TEST(SyncGroup, SweepingTheBlendNeverSkipsOrDoublesAFootstep) {
  for (const int direction : {1, -1}) {
    Stage stage(kGaits);
    Random random(3);
    Strings steps;
    stage.Step(0, Fill("{set: {rate: $0}}", {std::to_string(direction)}));
    for (int i = 0; i < 1500; ++i) {
      const double mix = random.Pick({0.0, 1.0, random.Real(0, 1), random.Real(0.4, 0.6)});
      stage.Step(1.0 / 60, Fill("{set: {mix: $0}}", {std::to_string(mix)}));
      for (const std::string& step : stage.Notifies()) steps.push_back(step);
    }
    // 25 s at about 1.5 steps a second.
    EXPECT_GE(steps.size(), 33);
    EXPECT_EQ(std::adjacent_find(steps.begin(), steps.end()), steps.end())
        << "direction " << direction;
  }
}

TEST(SyncGroup, RefusesMarkersThatDoNotLineUpAndClipsThatDoNotLoop) {
  EXPECT_THAT(CompileErrors(R"({output: s,
      clips: [{name: a, markers: [{name: l, time: 0}, {name: r, time: 1}]},
              {name: b, markers: [{name: l, time: 0}, {name: hop, time: 1}]}],
      nodes: {id: s, blend_space: {x: 0, samples: [{clip: a}, {clip: b, x: 1}]}}})"),
              HasSubstr(R"(samples[1].clip: cannot keep in step: its markers are "l", "hop")"));
  EXPECT_THAT(
      CompileErrors("{output: n, nodes: {id: n, clip: {name: a, loop: false, sync_group: g}}}"),
      HasSubstr("only a looping clip"));
}

constexpr char kSelector[] =
    R"({parameters: [{name: n, int: 1}, {name: w, float: 1}], output: top, nodes: [
    {id: a, clip: {name: a}}, {id: b, clip: {name: b}}, {id: c, clip: {name: c}}, {id: one, clip: {name: one}},
    {id: pick, select: {by: n, inputs: [a, b, c], duration: 1, $0}},
    {id: top, blend: {a: one, b: pick, weight: w}}]})";

TEST(Selector, StartsOnItsChoiceAndCrossFadesToTheNext) {
  Stage stage(Fill(kSelector, {""}));
  stage.Step(0.25);
  EXPECT_THAT(stage.Weight("b"), IsAbout(1));
  stage.Step(0.25, "{set: {n: 9}}");
  EXPECT_THAT(stage.Weight("b"), IsAbout(0.75));
  EXPECT_THAT(stage.Weight("c"), IsAbout(0.25));
}

TEST(Selector, DoesNotFadeFromAChoiceThatChangedWhileItHadNoWeight) {
  Stage stage(Fill(kSelector, {""}));
  stage.Step(0.25);
  stage.Step(0.25, "{set: {w: 0}}");
  stage.Step(0.25, "{set: {w: 1, n: 0}}");
  EXPECT_THAT(stage.Weight("a"), IsAbout(1));
}

TEST(Selector, AnInputResumesUnlessItIsToRestart) {
  for (const bool restart : {false, true}) {
    Stage stage(Fill(kSelector, {restart ? "restart: true" : ""}));
    stage.Step(0.5);
    stage.Step(1, "{set: {n: 0}}");
    stage.Step(1, "{set: {n: 1}}");
    EXPECT_THAT(stage.Time("b"), IsAbout(restart ? 1 : 1.5));
  }
}

TEST(Selector, AnOverlongListIsRefusedBeforeItIsBuilt) {
  std::string inputs;
  for (int i = 0; i < 1025; ++i) inputs += "a,";
  EXPECT_THAT(
      CompileErrors(
          "{output: s, nodes: [{id: a, clip: {name: a}}, {id: s, select: {by: 0, inputs: [" +
          inputs + "]}}]}"),
      HasSubstr("nodes[1].select.inputs: may have at most 1024 items"));
}

TEST(Selector, TakesABool) {
  Stage stage(
      R"({parameters: {name: on, bool: true}, output: pick, nodes: [{id: a, clip: {name: a}},
      {id: b, clip: {name: b}}, {id: pick, select: {by: on, inputs: [a, b]}}]})");
  stage.Step(0.1);
  EXPECT_THAT(stage.Weight("b"), IsAbout(1));
  stage.Step(0.1, "{set: {on: false}}");
  EXPECT_THAT(stage.Weight("a"), IsAbout(1));
}

}  // namespace
}  // namespace posewire::test
