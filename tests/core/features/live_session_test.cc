// Graph swaps, rollback, and inspection.

#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// $0 is the notes on clip a, $1 the second state's name, and $2 the other nodes of that state.
constexpr char kLive[] =
    R"({parameters: [{name: go, trigger: {}}, {name: w, float: 0}], clips: {name: a, $0},
    montages: {name: m, slot: slot, clip: one, blend_in: 1},
    output: slot, nodes: [{id: slot, slot: {source: machine}}, {id: machine, state_machine: {
      states: [{name: first, output: b, nodes: {id: b, clip: {name: b}}},
               {name: $1, output: out, nodes: [{id: a, clip: {name: a}}, $2]}],
      transitions: {from: first, to: $1, when: go, duration: 1}}}]})";
constexpr char kWindow[] = "notifies: {name: open, time: 0.1, duration: 2}";
constexpr char kPlain[] = "{id: out, blend: {a: a, b: a, weight: w}}";
constexpr char kMixed[] = "{id: c, clip: {name: c}}, {id: out, blend: {a: a, b: c, weight: w}}";

Stage MidFade() {
  Stage stage(Fill(kLive, {kWindow, "second", kPlain}));
  stage.Step(0.25, "{set: {go: true, w: 0.5}}");
  return stage;
}

TEST(GraphSwap, CarriesClocksFadesParametersMontagesAndWindowsAndStartsNewNodesFresh) {
  Stage stage = MidFade();
  stage.AddGraph("next", Fill(kLive, {kWindow, "second", kMixed}));
  stage.Step(0.25, "{play_montage: {name: m}}");
  stage.Step(0.25, "{swap_graph: {graph: next}}");
  EXPECT_THAT(stage.Events(), IsEmpty());
  EXPECT_THAT(stage.Weight("one"), IsAbout(0.5));
  EXPECT_THAT(stage.Weight("c"), IsAbout(0.5 * 0.75 * 0.5));
  EXPECT_THAT(stage.Time("a"), IsAbout(0.75));
  EXPECT_THAT(stage.Time("c"), IsAbout(0.25));
  stage.Step(2);
  EXPECT_THAT(stage.Notifies(), ElementsAre("end open"));
}

TEST(GraphSwap, HistoryAnswersWithTheGraphThatWasLive) {
  Stage stage = MidFade();
  const Transform before = stage.Model("dial_a");
  stage.AddGraph("next",
                 "{output: n, nodes: {id: n, clip: {name: c}}, hitboxes: {name: h, bone: root, "
                 "sphere: {radius: 1}}}");
  stage.Step(0.25, "{swap_graph: {graph: next}}");
  EXPECT_THAT(stage.Events(), ElementsAre("state_exited second", "end open"));
  EXPECT_EQ(stage.Model("dial_a", "tick: 1").position, before.position);
  EXPECT_EQ(stage.Ask("{overlap: {center: [0, 0, 0], radius: 1, tick: 1}}").overlap().hits_size(),
            0);
  EXPECT_EQ(stage.Ask("{overlap: {center: [0, 0, 0], radius: 1}}").overlap().hits_size(), 1);
}

TEST(GraphSwap, AMachineWhoseStateIsGoneStartsAgain) {
  Stage stage = MidFade();
  stage.AddGraph("next", Fill(kLive, {kWindow, "renamed", kPlain}));
  stage.Step(0.25, "{swap_graph: {graph: next}}");
  EXPECT_THAT(stage.Events(),
              ElementsAre("state_exited second", "state_entered first", "end open"));
  EXPECT_THAT(stage.Weight("b"), IsAbout(1));
}

TEST(GraphSwap, ChangedNotifiesEndOpenWindowsAndKeepTheClock) {
  Stage stage = MidFade();
  stage.AddGraph("next",
                 Fill(kLive, {"notifies: {name: other, time: 3, duration: 1}", "second", kPlain}));
  stage.Step(0.25, "{swap_graph: {graph: next}}");
  EXPECT_THAT(stage.Events(), ElementsAre("end open"));
  EXPECT_THAT(stage.Time("a"), IsAbout(0.5));
}

TEST(GraphSwap, ToAnUnknownGraphRefusesTheStep) {
  Stage stage = MidFade();
  const std::string hash = stage.session().Hash();
  EXPECT_THAT(std::string(stage.Send("{dt: 1, commands: {character: 1, swap_graph: {graph: nope}}}")
                              .status()
                              .message()),
              HasSubstr("commands[0].swap_graph.graph"));
  EXPECT_EQ(stage.session().Hash(), hash);
}

TEST(Rollback, CorrectedInputGivesWhatAnUndisturbedRunGives) {
  const std::string graph = Fill(kLive, {kWindow, "second", kMixed});
  Stage straight(graph);
  straight.Step(0.25);
  straight.Step(0.25, "{set: {go: true}}");

  Stage corrected(graph, TestRig(), "{rollback: true}");
  corrected.Step(0.25);
  corrected.Step(0.25, "{play_montage: {name: m}}, {character: 2, spawn: {}}");
  corrected.Step(0.25, "{despawn: {}}");
  const v1::StepResponse reply =
      corrected.Send("{dt: 0.25, rollback_to: 1, commands: {character: 1, set: {go: true}}}")
          .value();
  EXPECT_EQ(reply.tick(), 2);
  EXPECT_EQ(reply.sequence(), 4);
  EXPECT_EQ(reply.events_size(), straight.reply().events_size());
  EXPECT_EQ(corrected.session().Hash(), straight.session().Hash());
  EXPECT_EQ(corrected.Ask("{pose: {character: 1, tick: 3}}").error().code(), "OUT_OF_RANGE");
}

TEST(Rollback, NeedsTheOptionAndATickInTheWindow) {
  EXPECT_EQ(MidFade().Send("{rollback_to: 1}").status().code(),
            absl::StatusCode::kFailedPrecondition);
  Stage stage(Fill(kLive, {"", "second", kPlain}), TestRig(), "{rollback: true, history: 0.5}");
  stage.Steps(4, 0.25);
  EXPECT_EQ(stage.Send("{rollback_to: 1}").status().code(), absl::StatusCode::kOutOfRange);
  EXPECT_EQ(stage.session().tick(), 4);
  EXPECT_TRUE(stage.Send("{rollback_to: 2}").ok());
}

constexpr char kMasked[] = R"({parameters: {name: ready, bool: false}, output: layers, nodes: [
    {id: a, clip: {name: a}}, {id: b, clip: {name: b}}, {id: slot, slot: {source: b}},
    {id: layers, multi_blend_per_bone: {source: a, masks: {input: slot, weight: 0.25, can_blend_in: ready,
        branches: {bone: spine}, rules: {first: {node: slot}}}}}]})";

TEST(Parameters, NegativeZeroIsZeroAndSurvivesARestore) {
  constexpr char kGraph[] = R"({
    parameters: [{name: flag, bool: true}, {name: count, int: 3}, {name: speed, float: 1},
                 {name: aim, vector: [1, 1, 1]}, {name: go, trigger: {}}, {name: unset, float: $0}],
    variables: {name: signed, expression: "1/flag < 0 || 1/count < 0 || 1/go < 0 || 1/unset < 0"},
    output: a, nodes: {id: a, clip: {name: a}}})";
  constexpr char kSet[] = "{set: {flag: $0, count: $0, speed: $0, aim: [$0, $0, $0], go: $0}}";
  Stage plain(Fill(kGraph, {"0.0"}));
  plain.Step(0.25, Fill(kSet, {"0.0"}));
  Stage negative(Fill(kGraph, {"-0.0"}));
  negative.Step(0.25, Fill(kSet, {"-0.0"}));
  EXPECT_EQ(negative.session().Hash(), plain.session().Hash());
  EXPECT_EQ(negative.Restore(negative.session().Save())->session().Hash(), plain.session().Hash());
}

TEST(Inspection, SaysWhyAMaskIsOffAndWhatIsPending) {
  Stage stage(kMasked);
  stage.Step(0.5, "{set_mask_weight: {node: layers, weight: 1, blend_time: 2}}");
  const v1::Inspection inspection = stage.Inspect();
  Strings details;
  for (const auto& child : {inspection.nodes(0).children(0), inspection.nodes(3).children(1)}) {
    for (const v1::Inspection::Detail& detail : child.details())
      details.push_back(detail.name() + ": " + detail.value());
  }
  EXPECT_THAT(details,
              testing::IsSupersetOf({"time: 0.5", R"(off: its rules hold: "slot" is not playing)",
                                     "pending: to 1 in 2 s, once can_blend_in holds"}));
  EXPECT_EQ(inspection.nodes(2).weight(), 0);
}

TEST(Inspection, MeasuresOnlyTheNodesThatRunAndChangesNothing) {
  Stage stage(kMasked);
  stage.Step(0.5);
  const std::string hash = stage.session().Hash();
  const NanoClock ticking = [] {
    static int64_t now = 0;
    return now += 64;
  };
  const v1::Inspection inspection = stage.session().Inspect(1, ticking).value();
  EXPECT_GT(inspection.nodes(0).pose_ns(), 0);
  EXPECT_GT(inspection.nodes(0).update_ns(), 0);
  EXPECT_EQ(inspection.nodes(1).pose_ns() + inspection.nodes(1).update_ns(), 0);
  EXPECT_EQ(stage.session().Hash(), hash);
}

TEST(EventBudget, ACrowdSharesItsEventBudgetEqually) {
  Stage stage(R"({clips: [{name: one, notifies: [{name: tick, time: 0.5}]}],
                  nodes: [{id: play, clip: {name: one}}], output: play})",
              TestRig(), "{max_events: 20}");
  const v1::StepResponse& reply =
      stage.Step(50, "{character: 1, spawn: {}}, {character: 2, spawn: {}}");
  EXPECT_EQ(std::ranges::count(reply.events(), 1, &v1::Event::character), 10);
  EXPECT_EQ(std::ranges::count(reply.events(), 2, &v1::Event::character), 10);
  EXPECT_EQ(reply.dropped_events(), 80);
}

}  // namespace
}  // namespace posewire::test
