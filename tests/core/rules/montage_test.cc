// Slots and montages.
#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// The slot `action` shows over `a`. Unless `show` is set to 0, the slot is the whole pose.
class Montages : public testing::Test {
 protected:
  Stage stage{R"x(
    parameters: {name: show, float: 1}
    clips:
      - name: two
        notifies: [{name: swing, time: 0.25, duration: 1}, {name: late, time: 0.75}]
    montages:
      - {name: soft, slot: action, clip: two, blend_in: 0.5, blend_out: 1}
      - {name: hard, slot: action, clip: one}
      - {name: brief, slot: action, clip: one, blend_in: 1, blend_out: 2}
      - {name: slow, slot: action, clip: b, blend_in: 1}
      - {name: quick, slot: action, clip: c, blend_in: 0.5}
      - {name: elsewhere, slot: other, clip: rest}
    nodes:
      - {id: base, clip: {name: a}}
      - {id: action, slot: {source: base}}
      - {id: nothing, clip: {name: rest}}
      - {id: other, slot: {source: nothing}}
      - {id: mix, blend: {a: other, b: action, weight: show}}
      - {id: flag, clip: {name: shift}}
      - id: top
        multi_blend_per_bone:
          source: mix
          masks: {input: flag, branches: {bone: foot}, weight: "montage_playing('soft')"}
    output: top)x"};

  void Play(const std::string& name, double dt) {
    stage.Step(dt, "{play_montage: {name: " + name + "}}");
  }
  void Stop(const std::string& fields, double dt) {
    stage.Step(dt, "{stop_montage: {name: " + fields + "}}");
  }
  bool SoftIsPlaying() { return stage.Local("foot").position.z > 0.5; }
};

TEST_F(Montages, WeightRisesHoldsAndFalls) {
  Play("soft", 0.25);
  for (const double weight : {0.5, 1.0, 1.0, 1.0, 0.75, 0.5, 0.25, 0.0}) {
    EXPECT_THAT(stage.Weight("two"), IsAbout(weight));
    EXPECT_THAT(stage.Weight("a"), IsAbout(1 - weight));
    stage.Step(0.25);
  }
}

TEST_F(Montages, OverlappingBlendTimesTakeTheLesserTerm) {
  Play("brief", 0.25);
  EXPECT_THAT(stage.Weight("one"), IsAbout(0.25));
  stage.Step(0.25);
  EXPECT_THAT(stage.Weight("one"), IsAbout(0.25));
  EXPECT_THAT(stage.Time("one"), IsAbout(0.5));
}

TEST_F(Montages, ABlendTimeOfZeroDropsItsTerm) {
  Play("hard", 0);
  EXPECT_THAT(stage.Weight("one"), IsAbout(1));
  stage.Step(0.999);
  EXPECT_THAT(stage.Weight("one"), IsAbout(1));
  stage.Step(0.001);
  EXPECT_THAT(stage.Weight("one"), IsAbout(0));
}

TEST_F(Montages, PlayUntilTheirLengthEvenWithoutWeight) {
  Play("soft", 0);
  EXPECT_TRUE(SoftIsPlaying());
  stage.Step(1.999999);
  EXPECT_TRUE(SoftIsPlaying());
  stage.Step(0.000001);
  EXPECT_FALSE(SoftIsPlaying());
}

TEST(MontageNotifies, OfTheLastStepWeighWhatTheFadesLeave) {
  for (const auto& [blend_out, heard] :
       {std::pair("0", Strings{"begin guard", "end guard", "late"}), {"0.25", Strings{}}}) {
    Stage stage(Fill(R"(
      clips: {name: one, notifies: [{name: guard, time: 0.8, duration: 0.05, min_weight: 0.5},
                                    {name: late, time: 0.9, min_weight: 0.5}]}
      montages: {name: m, slot: action, clip: one, blend_out: $0}
      nodes: [{id: base, clip: {name: a}}, {id: action, slot: {source: base}}]
      output: action)",
                     {blend_out}));
    stage.Step(0.75, "{play_montage: {name: m}}");
    stage.Step(0.5);
    EXPECT_EQ(stage.Notifies(), heard) << blend_out;
  }
}

TEST_F(Montages, ACoveredSourcePauses) {
  stage.Step(0.25);
  Play("hard", 0.5);
  EXPECT_EQ(stage.SampleCount("a"), 0);
  stage.Step(0.5);
  EXPECT_THAT(stage.Time("a"), IsAbout(0.75));
}

TEST_F(Montages, AdvanceAndNotifyWhileTheirSlotIsIrrelevant) {
  stage.Step(0.75, "{set: {show: 0}}, {play_montage: {name: soft}}");
  EXPECT_THAT(stage.Notifies(), ElementsAre("begin swing", "late"));
  EXPECT_EQ(stage.SampleCount("two"), 0);
  stage.Step(0.25, "{set: {show: 1}}");
  EXPECT_THAT(stage.Time("two"), IsAbout(1));
}

TEST_F(Montages, AStepOverTheWholeLengthSendsEverything) {
  Play("soft", 10);
  EXPECT_THAT(stage.Notifies(), ElementsAre("begin swing", "late", "end swing"));
}

TEST_F(Montages, AStopFadesFromThePresentWeightWhileItPlaysOn) {
  Play("soft", 0.25);
  Stop("soft, blend_out: 0.5", 0.25);
  EXPECT_THAT(stage.Weight("two"), IsAbout(0.25));
  EXPECT_THAT(stage.Time("two"), IsAbout(0.5));
  EXPECT_TRUE(SoftIsPlaying());
  stage.Step(0.25);
  EXPECT_FALSE(SoftIsPlaying());
}

TEST_F(Montages, AStopDefaultsToTheMontagesBlendOut) {
  Play("soft", 0.5);
  Stop("soft", 0.25);
  EXPECT_THAT(stage.Weight("two"), IsAbout(0.75));
  Stop("soft, blend_out: 0", 0);
  EXPECT_FALSE(SoftIsPlaying());
}

TEST_F(Montages, AStoppedOneNeverWeighsMoreOrLastsLongerThanItWouldHave) {
  Play("soft", 1);
  Stop("soft, blend_out: 10", 0.5);
  EXPECT_THAT(stage.Weight("two"), IsAbout(0.5));
  stage.Step(0.5);
  EXPECT_FALSE(SoftIsPlaying());
}

TEST_F(Montages, AStoppedOneEndsItsWindowsAtOnceAndSendsNothingNew) {
  Play("soft", 0.5);
  Stop("soft", 0);
  EXPECT_THAT(stage.Notifies(), ElementsAre("end swing"));
  stage.Step(0.875);
  EXPECT_THAT(stage.Notifies(), IsEmpty());
}

TEST_F(Montages, ASecondStopShortensAFadeButNeverLengthensIt) {
  Play("quick", 0.5);
  Stop("quick, blend_out: 1", 0.25);
  Stop("quick, blend_out: 0.875", 0.25);
  EXPECT_THAT(stage.Weight("c"), IsAbout(0.5));
  Stop("quick, blend_out: 0.25", 0.125);
  EXPECT_THAT(stage.Weight("c"), IsAbout(0.25));
}

TEST_F(Montages, StoppingOneThatIsNotPlayingDoesNothing) {
  Play("quick", 0.5);
  Stop("soft", 0.25);
  EXPECT_THAT(stage.Weight("c"), IsAbout(1));
}

TEST_F(Montages, PlayingStopsTheSlotsMontageOverTheNewBlendIn) {
  Play("quick", 0.5);
  Play("slow", 0.25);
  EXPECT_THAT(stage.Weight("c"), IsAbout(0.75));
  EXPECT_THAT(stage.Weight("b"), IsAbout(0.25));
  EXPECT_EQ(stage.SampleCount("a"), 0);
}

TEST_F(Montages, PlayingStopsAnEarlierPlayOfItself) {
  Play("slow", 2);
  Play("slow", 0.5);
  EXPECT_THAT(stage.Weight("b"), IsAbout(1));
  EXPECT_THAT(stage.Time("b"), IsAbout((2.5 + 0.5) / 2));
}

TEST_F(Montages, PlayingLeavesOtherSlotsAlone) {
  Play("quick", 0.5);
  Play("elsewhere", 0.25);
  EXPECT_THAT(stage.Weight("c"), IsAbout(1));
}

TEST_F(Montages, OverlappingOnesCoverTheSourceByTheirSum) {
  Play("quick", 0.25);
  Play("slow", 0.5);
  EXPECT_THAT(stage.Weight("c"), IsAbout(0.25));
  EXPECT_THAT(stage.Weight("b"), IsAbout(0.5));
  EXPECT_THAT(stage.Weight("a"), IsAbout(0.25));
  const v1::Inspection::Node slot = stage.Inspect().nodes().at(1);
  EXPECT_THAT(slot.children().at(0).weight(), IsAbout(0.25));
  EXPECT_THAT(slot.children().at(1).weight(), IsAbout(0.75));
}

TEST_F(Montages, ManyReplaysInOneFadeKeepTheirWeights) {
  Play("quick", 0.5);
  double first = 0.99;
  Play("slow", 0.01);
  for (int i = 0; i < 30; ++i, first -= 0.01) Play("slow", 0.01);
  EXPECT_THAT(stage.Weight("c"), IsAbout(first, 0.01));
}

TEST(MontageDefinition, MustNameASlotNode) {
  EXPECT_THAT(CompileErrors(R"(
    montages: {name: hit, slot: base, clip: one}
    nodes: {id: base, clip: {name: a}}
    output: base)"),
              testing::HasSubstr("montages[0].slot"));
}

}  // namespace
}  // namespace posewire::test
