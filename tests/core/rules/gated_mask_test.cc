// can_blend_in and can_blend_out on a mask whose weight is an expression.
#include "tests/support/stage.h"

namespace posewire::test {
namespace {

// The mask lays the dial clip `a` over everything. $0 is its conditions.
constexpr char kGated[] = R"(
  parameters: [{name: w, float: 0}, {name: open, bool: true}, {name: show, float: 1}]
  variables: {name: was_open, expression: open}
  nodes:
    - {id: nothing, clip: {name: rest}}
    - {id: dial, clip: {name: a}}
    - id: layers
      multi_blend_per_bone: {source: nothing, masks: {input: dial, weight: w, branches: {bone: root}, $0}}
    - {id: top, blend: {a: nothing, b: layers, weight: show}}
  output: top)";

double WeightAfter(Stage& stage, const std::string& parameters) {
  stage.Step(0.1, "{set: {" + parameters + "}}");
  return stage.Weight("a");
}

TEST(GatedMask, FallsButDoesNotRiseWhileItCannotBlendIn) {
  Stage stage(Fill(kGated, {"can_blend_in: open"}));
  EXPECT_THAT(WeightAfter(stage, "w: 0.5"), IsAbout(0.5));
  EXPECT_THAT(WeightAfter(stage, "w: 1, open: false"), IsAbout(0.5));
  EXPECT_THAT(WeightAfter(stage, "w: 0.25"), IsAbout(0.25));
  EXPECT_THAT(WeightAfter(stage, "w: 7"), IsAbout(0.25));
  EXPECT_THAT(WeightAfter(stage, "open: true"), IsAbout(1));
}

TEST(GatedMask, RisesButDoesNotFallWhileItCannotBlendOut) {
  Stage stage(Fill(kGated, {"can_blend_out: open"}));
  EXPECT_THAT(WeightAfter(stage, "w: 0.5, open: false"), IsAbout(0.5));
  EXPECT_THAT(WeightAfter(stage, "w: -1"), IsAbout(0.5));
  EXPECT_THAT(WeightAfter(stage, "open: true"), IsAbout(0));
}

TEST(GatedMask, ItsConditionsReadThePreviousStepsVariables) {
  Stage stage(Fill(kGated, {"can_blend_in: was_open"}));
  EXPECT_THAT(WeightAfter(stage, "w: 1"), IsAbout(0));
  EXPECT_THAT(WeightAfter(stage, ""), IsAbout(1));
}

TEST(GatedMask, FollowsItsExpressionWhileItsNodeIsIrrelevant) {
  Stage stage(Fill(kGated, {"can_blend_out: open"}));
  WeightAfter(stage, "w: 1");
  WeightAfter(stage, "w: 0.25, show: 0");
  EXPECT_THAT(WeightAfter(stage, "show: 1, open: false"), IsAbout(0.25));
}

}  // namespace
}  // namespace posewire::test
