// Notifies and windows.
#include <algorithm>

#include "tests/support/random.h"

#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// The 1 s clip `one`, at the rate `speed` and the weight `show`.
std::string Notifying(const std::string& notifies, const std::string& clip_fields = "") {
  return Fill(R"(
    parameters: [{name: speed, float: 1}, {name: show, float: 1}]
    clips: {name: one, notifies: [$0]}
    nodes:
      - {id: play, clip: {name: one, rate: speed, $1}}
      - {id: nothing, clip: {name: rest}}
      - {id: mix, blend: {a: nothing, b: play, weight: show}}
    output: mix)",
              {notifies, clip_fields});
}

constexpr char kMiddle[] = "{name: middle, time: 0.5}";
constexpr char kEnds[] = "{name: first, time: 0}, {name: last, time: 1}";
constexpr char kSwing[] = "{name: swing, time: 0.25, duration: 0.5}";

Strings After(Stage& stage, double dt, const std::string& parameters = "") {
  stage.Step(dt, "{set: {" + parameters + "}}");
  return stage.Notifies();
}

TEST(Notifies, AStepForwardIncludesItsEndButNotItsStart) {
  Stage stage(Notifying(kMiddle));
  EXPECT_THAT(After(stage, 0.25), IsEmpty());
  EXPECT_THAT(After(stage, 0.25), ElementsAre("middle"));
  EXPECT_THAT(After(stage, 0), IsEmpty());
  EXPECT_THAT(After(stage, 0.25), IsEmpty());
}

TEST(Notifies, SoDoesAStepBackward) {
  Stage stage(Notifying(kMiddle, "start_time: 0.75"));
  EXPECT_THAT(After(stage, 0.25, "speed: -1"), ElementsAre("middle"));
  EXPECT_THAT(After(stage, 0.25), IsEmpty());
}

TEST(Notifies, TurningBackOnOneDoesNotFireItAgain) {
  Stage stage(Notifying(kMiddle));
  EXPECT_THAT(After(stage, 0.5), ElementsAre("middle"));
  EXPECT_THAT(After(stage, 0.25, "speed: -1"), IsEmpty());
}

TEST(Notifies, TheFirstStepIncludesItsStartingTimeInAnyDirection) {
  for (const std::string speed : {"1", "0", "-1"}) {
    Stage stage(Notifying(kMiddle, "start_time: 0.5"));
    EXPECT_THAT(After(stage, 0.125, "speed: " + speed), ElementsAre("middle")) << speed;
    EXPECT_THAT(After(stage, 0.125), IsEmpty()) << speed;
  }
}

TEST(Notifies, APlaybacksFirstStepIsItsFirstWithWeight) {
  Stage stage(Notifying("{name: first, time: 0}"));
  EXPECT_THAT(After(stage, 0.25, "show: 0"), IsEmpty());
  EXPECT_THAT(After(stage, 0.25, "show: 1"), ElementsAre("first"));
}

TEST(Notifies, EachCrossingThroughEveryWrapIsOneEventInTheOrderCrossed) {
  Stage stage(Notifying("{name: late, time: 0.75}, {name: early, time: 0.25}"));
  EXPECT_THAT(After(stage, 2.5), ElementsAre("early", "late", "early", "late", "early"));
  EXPECT_THAT(After(stage, 2, "speed: -1"), ElementsAre("early", "late", "early", "late"));
}

TEST(Notifies, AtTimeZeroOrTheVeryEndOneFiresOncePerWrap) {
  Stage stage(Notifying(kEnds));
  EXPECT_THAT(After(stage, 0.5), ElementsAre("first"));
  EXPECT_THAT(After(stage, 0.5), ElementsAre("last", "first"));
  EXPECT_THAT(After(stage, 0.5), IsEmpty());
  EXPECT_THAT(After(stage, 2), ElementsAre("last", "first", "last", "first"));
  Strings backward = After(stage, 0.5, "speed: -1");
  std::ranges::copy(After(stage, 0.5), std::back_inserter(backward));
  EXPECT_THAT(backward, ElementsAre("first", "last"));
}

TEST(Notifies, AClipThatHoldsItsEndFiresThereOnce) {
  Stage stage(Notifying(kEnds, "loop: false"));
  EXPECT_THAT(After(stage, 5), ElementsAre("first", "last"));
  EXPECT_THAT(After(stage, 5), IsEmpty());
  EXPECT_THAT(After(stage, 5, "speed: -1"), ElementsAre("first"));
}

TEST(Notifies, UpToAMillisecondPastTheEndIsAtTheEndAndLaterIsAnError) {
  Stage stage(Notifying("{name: last, time: 1.001}", "loop: false"));
  EXPECT_THAT(After(stage, 1), ElementsAre("last"));
  EXPECT_THAT(CompileErrors(Notifying("{name: last, time: 1.0011}")),
              HasSubstr("notifies[0].time"));
  EXPECT_THAT(CompileErrors(Notifying("{name: last, time: -0.1}")), HasSubstr("notifies[0].time"));
}

TEST(Notifies, AnEventCarriesItsNodeAndWeight) {
  Stage stage(Notifying(kMiddle));
  const v1::Event event = stage.Step(0.625, "{set: {show: 0.25}}").events().at(0);
  EXPECT_EQ(event.character(), 1);
  EXPECT_EQ(event.node(), "play");
  EXPECT_EQ(event.weight(), 0.25);
  EXPECT_THAT(event.fraction(), IsAbout(0.8));
}

TEST(Notifies, MinWeightSilencesLighterOnes) {
  Stage stage(Notifying("{name: middle, time: 0.5, min_weight: 0.5}"));
  EXPECT_THAT(After(stage, 1, "show: 0.49"), IsEmpty());
  EXPECT_THAT(After(stage, 1, "show: 0.5"), ElementsAre("middle"));
}

TEST(Notifies, GoByCharacterThenMontagesAsPlayedThenNodesInFileOrder) {
  Stage stage(R"(
    clips: {name: one, notifies: {name: tick, time: 0.25}}
    montages:
      - {name: low, slot: lower, clip: one, blend_in: 1}
      - {name: high, slot: upper, clip: one, blend_in: 1}
    nodes:
      - {id: z, clip: {name: one}}
      - id: machine
        state_machine: {states: {name: s, nodes: {id: y, clip: {name: one, rate: 2}}, output: y}}
      - {id: x, clip: {name: one}}
      - {id: inner, blend: {a: x, b: z, weight: 0.5}}
      - {id: outer, blend: {a: machine, b: inner, weight: 0.5}}
      - {id: lower, slot: {source: outer}}
      - {id: upper, slot: {source: lower}}
    output: upper)");
  stage.Step(0.5,
             "{character: 9, spawn: {}}, {character: 4, spawn: {}}, "
             "{character: 9, play_montage: {name: high}}, "
             "{character: 9, play_montage: {name: low}}");
  Strings senders;
  for (const v1::Event& event : stage.reply().events()) {
    if (event.kind() != v1::EVENT_KIND_NOTIFY) continue;
    senders.push_back(std::to_string(event.character()) + event.node() + event.montage());
    if (!event.montage().empty()) {
      EXPECT_EQ(event.weight(), 0.5);
    }
  }
  EXPECT_THAT(senders, ElementsAre("4z", "4y", "4x", "9high", "9low", "9z", "9y", "9x"));
}

TEST(Windows, BeginOnEnteringAndEndOnLeavingFromEitherEnd) {
  Stage stage(Notifying(kSwing));
  EXPECT_THAT(After(stage, 0.25), ElementsAre("begin swing"));
  EXPECT_THAT(After(stage, 0.25), IsEmpty());
  EXPECT_THAT(After(stage, 0.375), ElementsAre("end swing"));

  Stage backward(Notifying(kSwing, "start_time: 0.875"));
  EXPECT_THAT(After(backward, 0.25, "speed: -1"), ElementsAre("begin swing"));
  EXPECT_THAT(After(backward, 0.5), ElementsAre("end swing"));
}

TEST(Windows, AStepOverWholePassesSendsEachPair) {
  Stage stage(Notifying(kSwing));
  EXPECT_THAT(After(stage, 2.5),
              ElementsAre("begin swing", "end swing", "begin swing", "end swing", "begin swing"));
}

TEST(Windows, BeginByStartingInside) {
  Stage stage(Notifying(kSwing, "start_time: 0.5"));
  EXPECT_THAT(After(stage, 0), ElementsAre("begin swing"));
}

TEST(Windows, BeginByBecomingRelevantInside) {
  std::string graph = Notifying(kSwing);
  graph.replace(graph.find("id: play"), 8, "id: play, tick_when_irrelevant: true");
  Stage stage(graph);
  EXPECT_THAT(After(stage, 0.375, "show: 0"), IsEmpty());
  EXPECT_THAT(After(stage, 0.125, "show: 1"), ElementsAre("begin swing"));
}

TEST(Windows, EndWhenTheNodeLosesItsWeightAndBeginAtMostOncePerPass) {
  Stage stage(Notifying(kSwing));
  EXPECT_THAT(After(stage, 0.375), ElementsAre("begin swing"));
  EXPECT_THAT(After(stage, 0.125, "show: 0"), ElementsAre("end swing"));
  EXPECT_THAT(After(stage, 0.125, "show: 1"), IsEmpty());
  EXPECT_THAT(After(stage, 0.375), IsEmpty());
  EXPECT_THAT(After(stage, 0.5), ElementsAre("begin swing"));
}

TEST(Windows, TurningBackIntoOneInTheSamePassDoesNotBeginItAgain) {
  Stage stage(Notifying(kSwing));
  EXPECT_THAT(After(stage, 0.875), ElementsAre("begin swing", "end swing"));
  EXPECT_THAT(After(stage, 0.375, "speed: -1"), IsEmpty());
}

TEST(Windows, MinWeightSilencesABeginButNeverAnEnd) {
  Stage stage(Notifying("{name: swing, time: 0.25, duration: 0.5, min_weight: 0.5}"));
  EXPECT_THAT(After(stage, 1, "show: 0.25"), IsEmpty());
  EXPECT_THAT(After(stage, 0.5, "show: 1"), ElementsAre("begin swing"));
  EXPECT_THAT(After(stage, 0.5, "show: 0.25"), ElementsAre("end swing"));
}

TEST(Windows, OneThatReachesTheEndOfAHeldClipEndsThere) {
  Stage stage(Notifying("{name: swing, time: 0.5, duration: 0.5}", "loop: false"));
  EXPECT_THAT(After(stage, 5), ElementsAre("begin swing", "end swing"));
  EXPECT_THAT(After(stage, 5), IsEmpty());
}

TEST(Windows, EndWhenTheirCharacterGoes) {
  Stage stage(Notifying(kSwing));
  stage.Step(0.5);
  stage.Step(0.5, "{despawn: {}}, {spawn: {}}");
  EXPECT_THAT(stage.Notifies(), ElementsAre("end swing", "begin swing"));
  stage.Step(0, "{despawn: {}}");
  EXPECT_THAT(stage.Notifies(), ElementsAre("end swing"));
}

// The state `attack` shows a saved clip, and so does a user outside with the weight `outside`.
constexpr char kFadingAttack[] = R"(
  parameters: [{name: leave, trigger: {}}, {name: again, trigger: {}}, {name: outside, float: 0}]
  clips:
    name: two
    notifies:
      - {name: swing, time: 0.25, duration: 1}
      - {name: tick, time: 0.75}
      - {name: second, time: 1.5, duration: 0.25}
  nodes:
    - id: machine
      state_machine:
        states:
          - name: attack
            nodes: [{id: play, clip: {name: two}}, {id: save, save_cached_pose: {name: s, input: play}}]
            output: play
          - {name: idle, nodes: {id: nothing, clip: {name: rest}}, output: nothing}
        transitions: {from: attack, to: idle, when: leave, duration: 10}
    - {id: use, use_cached_pose: {name: s}}
    - {id: top, blend: {a: machine, b: use, weight: outside}}
  output: top)";

TEST(Windows, ANodeThatOnlyFadingStatesReachEndsItsOwnAndOpensNoneButStillNotifies) {
  Stage stage(kFadingAttack);
  EXPECT_THAT(After(stage, 0.5), ElementsAre("begin swing"));
  EXPECT_THAT(After(stage, 0, "leave: true"), ElementsAre("end swing"));
  EXPECT_THAT(After(stage, 1.375), ElementsAre("tick"));
}

TEST(Windows, AnotherWayToTheNodeKeepsThemOpen) {
  Stage stage(kFadingAttack);
  EXPECT_THAT(After(stage, 0.5, "outside: 0.1"), ElementsAre("begin swing"));
  EXPECT_THAT(After(stage, 0, "leave: true"), IsEmpty());
  EXPECT_THAT(After(stage, 1.125), ElementsAre("tick", "end swing", "begin second"));
}

TEST(Windows, ARestartEndsThemAndCrossesNothing) {
  Stage stage(R"(
    parameters: {name: again, trigger: {}}
    clips:
      name: one
      notifies:
        - {name: swing, time: 0.125, duration: 0.5}
        - {name: early, time: 0.375}
        - {name: late, time: 0.875}
    nodes:
      id: machine
      state_machine:
        states: {name: s, nodes: {id: play, clip: {name: one}}, output: play}
        transitions: {from: s, to: s, when: again}
    output: machine)");
  EXPECT_THAT(After(stage, 0.5), ElementsAre("begin swing", "early"));
  EXPECT_THAT(After(stage, 0.25, "again: true"), ElementsAre("end swing", "begin swing"));
}

TEST(Notifies, SplittingAStepChangesNoEvent) {
  Random random(1);
  const auto eighths = [&](int least, int most) {
    return std::to_string(random.Int(least, most) / 8.0);
  };
  size_t events = 0;
  for (int trial = 0; trial < 150; ++trial) {
    const std::string graph = Notifying(
        Fill("$0, {name: x, time: $1}, {name: w, time: $2, duration: $3}, {name: v, time: $4, "
             "duration: 0.25}",
             {kEnds, eighths(0, 8), eighths(0, 4), eighths(1, 4), eighths(0, 6)}),
        Fill("start_time: $0, loop: $1", {eighths(0, 8), random.Chance(0.7) ? "true" : "false"}));
    Stage whole(graph);
    Stage split(graph);
    std::string steps;
    for (int step = 0; step < 6; ++step) {
      const std::string speed = std::string("speed: ") + random.Pick({"1", "2", "0.5", "-1"});
      // A playback that has not moved yet has no direction, so its first part is never empty.
      const double first = random.Int(step == 0 ? 1 : 0, 10) / 8.0;
      const double second = random.Int(0, 10) / 8.0;
      steps += Fill("\n$0, $1 + $2", {speed, std::to_string(first), std::to_string(second)});
      Strings halves = After(split, first, speed);
      std::ranges::copy(After(split, second), std::back_inserter(halves));
      ASSERT_EQ(After(whole, first + second, speed), halves) << graph << steps;
      events += halves.size();
    }
  }
  EXPECT_GT(events, 3000);
}

TEST(Notifies, ALoopThatHasOnlyStoodAtZeroSendsItsLastOneGoingBackward) {
  Stage stage(Notifying(kEnds));
  EXPECT_THAT(After(stage, 0), ElementsAre("first"));
  EXPECT_THAT(After(stage, 0.25, "speed: 0"), IsEmpty());
  EXPECT_THAT(After(stage, 0.25, "speed: -1"), ElementsAre("last"));
  EXPECT_THAT(After(stage, 0.25, "speed: 1"), ElementsAre("last", "first"));
  EXPECT_THAT(After(stage, 0), IsEmpty());
  EXPECT_THAT(After(stage, 0.25, "speed: -1"), IsEmpty());
}

}  // namespace
}  // namespace posewire::test
