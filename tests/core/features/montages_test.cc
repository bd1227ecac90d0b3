// Montages' rates, sections, holds, groups and events.

#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// $0 is the other fields of the montage `m`, whose clip lasts 4 s.
constexpr char kSlots[] = R"(
clips:
  - name: a
    notifies: [{name: boundary, time: 2}, {name: charge, time: 1.5, duration: 1}]
  - {name: push, source: shift, additive: {clip: rest}}
montages:
  - {name: m, slot: low, clip: a, $0}
  - {name: partner, slot: high, clip: b}
  - {name: stranger, slot: apart, clip: c}
  - {name: nudge, slot: low, clip: push, blend_in: 1}
nodes:
  - {id: base, clip: {name: one}}
  - {id: low, slot: {source: base, group: body}}
  - {id: high, slot: {source: low, group: body}}
  - {id: apart, slot: {source: high}}
output: apart
)";
constexpr char kSections[] =
    "sections: [{name: start, time: 0}, {name: loop, time: 1, next: loop}, {name: end, time: 2}]";

TEST(MontageRate, MultipliesTheCommandsAndLeavesBlendTimesInRealSeconds) {
  Stage stage(Fill(kSlots, {"rate: 4, blend_in: 0.5, blend_out: 0.5"}));
  stage.Step(0.25, "{play_montage: {name: m, rate: 0.5}}");
  EXPECT_THAT(stage.Time("a"), IsAbout(0.5));
  EXPECT_THAT(stage.Weight("a"), IsAbout(0.5));
  stage.Step(1.625);
  EXPECT_THAT(stage.Weight("a"), IsAbout(0.25));
}

TEST(MontageSections, OneLoopsAtFullWeightUntilItIsGivenAnotherSuccessor) {
  Stage stage(Fill(kSlots, {std::string("blend_out: 3, ") + kSections}));
  stage.Step(3.25, "{play_montage: {name: m}}");
  EXPECT_THAT(stage.Time("a"), IsAbout(1.25));
  EXPECT_THAT(stage.Weight("a"), IsAbout(1));
  EXPECT_THAT(stage.Notifies(),
              ElementsAre("begin charge", "end charge", "begin charge", "end charge"));

  stage.Step(1.25, "{set_next_section: {montage: m, section: loop, next: end}}");
  EXPECT_THAT(stage.Time("a"), IsAbout(2.5));
  EXPECT_THAT(stage.Weight("a"), IsAbout(0.5));
  EXPECT_THAT(stage.Notifies(), ElementsAre("begin charge", "boundary", "end charge"));
}

TEST(MontageSections, AJumpEndsOpenWindowsAndIncludesItsStartingTime) {
  Stage stage(Fill(kSlots, {kSections}));
  stage.Step(0.75, "{play_montage: {name: m, section: loop}}");
  EXPECT_THAT(stage.Notifies(), ElementsAre("begin charge"));
  stage.Step(0.25, "{jump_to_section: {montage: m, section: end}}");
  EXPECT_THAT(stage.Time("a"), IsAbout(2.25));
  EXPECT_THAT(stage.Notifies(), ElementsAre("end charge", "begin charge", "boundary"));
}

TEST(MontageSections, OneWithoutASuccessorEndsTheMontage) {
  Stage stage(Fill(kSlots, {kSections}));
  stage.Step(1, "{play_montage: {name: m}}, {set_next_section: {montage: m, section: start}}");
  EXPECT_THAT(stage.Events(), ElementsAre("montage_blending_out m", "montage_finished m"));
  EXPECT_THAT(stage.Weight("one"), IsAbout(1));
}

TEST(MontageSections, AJumpInAMontageThatIsNotPlayingFailsAlone) {
  Stage stage(Fill(kSlots, {kSections}));
  stage.Step(0.25);
  const auto reply = stage.Send(
      "{dt: 0.25, commands: {character: 1, jump_to_section: {montage: m, section: end}}}");
  ASSERT_EQ(reply.value().command_errors_size(), 1);
  EXPECT_EQ(reply->command_errors(0).reason(), "MONTAGE_NOT_PLAYING");
  EXPECT_EQ(reply->tick(), 2);
}

TEST(MontageSections, MustCoverTheClipInOrder) {
  EXPECT_THAT(CompileErrors(Fill(kSlots, {"sections: {name: s, time: 1}"})),
              HasSubstr("must start at 0"));
  EXPECT_THAT(CompileErrors(Fill(kSlots, {"sections: [{name: s}, {name: t}]"})),
              HasSubstr("must be after"));
  EXPECT_THAT(CompileErrors(Fill(kSlots, {"sections: {name: s, next: z}"})),
              HasSubstr(R"(no section "z")"));
}

TEST(MontageHold, KeepsTheLastPoseUntilItIsStopped) {
  Stage stage(Fill(kSlots, {"hold: true, blend_out: 1"}));
  stage.Step(9, "{play_montage: {name: m}}");
  EXPECT_THAT(stage.Time("a"), IsAbout(4));
  EXPECT_THAT(stage.Weight("a"), IsAbout(1));
  stage.Step(0.25, "{stop_montage: {name: m}}");
  EXPECT_THAT(stage.Events(), ElementsAre("montage_interrupted m"));
  EXPECT_THAT(stage.Weight("a"), IsAbout(0.75));
}

TEST(MontageHold, ANotifyOnTheBoundaryWaitsUntilItPlaysOn) {
  Stage stage(
      Fill(kSlots, {"hold: true, sections: [{name: first, next: ''}, {name: second, time: 2}]"}));
  stage.Step(3, "{play_montage: {name: m}}");
  EXPECT_THAT(stage.Notifies(), ElementsAre("begin charge", "end charge"));
  stage.Step(0.1, "{set_next_section: {montage: m, section: first, next: second}}");
  EXPECT_THAT(stage.Notifies(), ElementsAre("boundary"));
}

TEST(MontageSections, LoopsCountWhatTheyCannotReport) {
  Stage stage(R"({clips: {name: a, notifies: {name: tick, time: 0.01}}, output: slot,
      montages: {name: m, slot: slot, clip: a, sections: [{name: spin, next: spin}, {name: rest, time: 0.02}]},
      nodes: [{id: b, clip: {name: b}}, {id: slot, slot: {source: b}}]})");
  std::string commands;
  for (int id = 1; id <= 40; ++id) {
    commands += Fill("{character: $0, spawn: {}}, {character: $0, play_montage: {name: m}},",
                     {std::to_string(id)});
  }
  const v1::StepResponse& reply = stage.Step(60, commands);
  EXPECT_LT(reply.events_size(), 102'000);
  EXPECT_EQ(reply.events_size() + reply.dropped_events(), 40 * 3000);
}

TEST(MontageCondition, StopsAPlayAndRefusesTheNext) {
  Stage stage("parameters: {name: dead, bool: false}" +
              Fill(kSlots, {"blend_out: 1, when: '!dead'"}));
  stage.Step(1.25, "{play_montage: {name: m}}");
  stage.Step(0.5, "{set: {dead: true}}");
  EXPECT_THAT(stage.Events(), ElementsAre("montage_interrupted m"));
  EXPECT_THAT(stage.Weight("a"), IsAbout(0.5));
  const v1::StepResponse reply =
      stage.Send("{dt: 2, commands: {character: 1, play_montage: {name: m}}}").value();
  ASSERT_EQ(reply.command_errors_size(), 1);
  EXPECT_EQ(reply.command_errors(0).reason(), "MONTAGE_NOT_ALLOWED");
  EXPECT_THAT(reply.events(), IsEmpty());
}

TEST(SlotGroups, PlayingStopsTheGroupAndNoOtherSlot) {
  Stage stage(Fill(kSlots, {""}));
  stage.Step(0.1, "{play_montage: {name: m}}, {play_montage: {name: stranger}}");
  EXPECT_THAT(stage.Events(), IsEmpty());
  stage.Step(0.1, "{play_montage: {name: partner}}");
  EXPECT_THAT(stage.Events(), ElementsAre("montage_interrupted m"));
}

TEST(MontageEvents, BlendingOutComesOnceAndThenFinished) {
  Stage stage(Fill(kSlots, {"blend_out: 1"}));
  stage.Step(2.75, "{play_montage: {name: m}}");
  stage.Step(0.25);
  EXPECT_THAT(stage.Events(), ElementsAre("montage_blending_out m"));
  stage.Step(0.5);
  EXPECT_THAT(stage.Events(), IsEmpty());
  stage.Step(2);
  EXPECT_THAT(stage.Events(), ElementsAre("montage_finished m"));
  EXPECT_EQ(stage.reply().events(0).fraction(), 0.25);
}

TEST(MontageEvents, EachOfAFloodOfPlaysIsInterruptedOnce) {
  Stage stage(Fill(kSlots, {"blend_in: 3"}));
  int interruptions = 0;
  const auto count = [&] {
    interruptions += std::ranges::count(stage.Events(), "montage_interrupted m");
  };
  for (int i = 0; i < 50; ++i) {
    stage.Step(0.01, "{play_montage: {name: m}}");
    count();
  }
  EXPECT_EQ(stage.Inspect().montages_size(), 32);
  stage.Step(0, "{despawn: {}}");
  count();
  EXPECT_EQ(interruptions, 50);
}

TEST(AdditiveMontage, RidesOnTheSourceWithoutCoveringIt) {
  Stage stage(Fill(kSlots, {""}));
  stage.Step(0.25, "{play_montage: {name: nudge}}");
  EXPECT_THAT(stage.Weight("one"), IsAbout(1));
  EXPECT_THAT(stage.Local("head").position, IsNear({0, 0.25, 0.25}));
}

}  // namespace
}  // namespace posewire::test
