// Clips at an explicit time or a matched curve, angles, random choices and clip sets.

#include <map>

#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(ExplicitTime, CrossesWhatLiesBetweenStepsButNotOnTheWayIn) {
  Stage stage(R"(
    parameters: {name: t, float: 0.5}
    clips: {name: walk, root_motion: {bone: root}, notifies: [{name: x, time: 0.25}, {name: y, time: 0.75}]}
    nodes: {id: n, clip: {name: walk, time: t}}
    output: n)");
  stage.Step(0.1);
  EXPECT_THAT(stage.Notifies(), IsEmpty());
  EXPECT_THAT(stage.RootMotion().position, IsNear({}));
  stage.Step(0.1, "{set: {t: 7}}");
  EXPECT_THAT(stage.Notifies(), ElementsAre("y"));
  EXPECT_THAT(stage.RootMotion().position, IsNear({0, 0, 1}));
  stage.Step(0.1, "{set: {t: 0.1}}");
  EXPECT_THAT(stage.Notifies(), ElementsAre("y", "x"));
}

TEST(ExplicitTime, HoldsTheEndsUnlessItLoops) {
  for (const auto& [more, at_the_end] : {std::pair{"", 1.0}, {"loop: true", 0.25}}) {
    Stage stage(Fill("{nodes: {id: n, clip: {name: one, time: 1.25, $0}}, output: n}", {more}));
    stage.Steps(2, 0.1);
    EXPECT_THAT(stage.Time("one"), IsAbout(at_the_end));
  }
  EXPECT_THAT(CompileErrors("{nodes: {id: n, clip: {name: one, time: 1, rate: 2}}, output: n}"),
              HasSubstr("rate: cannot be given together with `time`"));
}

// It covers 1 m in 0.25 s and 0.5 m in the next 0.5 s, stands for 0.5 s, and turns all the while.
Stage Stopping(const std::string& curve) {
  v1::Rig rig = TestRig();
  AddClip(rig, "stop", 1.25);
  AddPositions(rig, "root", {0, 0.25, 0.75}, {{}, {0, 0, 1}, {0, 0, 1.5}});
  AddRotations(rig, "root", {0, 0.625, 1.25}, {{}, Turn(kY, -125), Turn(kY, -250)});
  AddPositions(rig, "dial_a", {0, 1.25}, {{1, 0, 0}, {1, 1.25, 0}});
  return Stage(Fill(R"(
    parameters: {name: v, float: 0}
    clips: {name: stop, root_motion: {bone: root, curves: true}}
    nodes: {id: n, clip: {name: stop, match: {curve: $0, value: v}}}
    output: n)",
                    {curve}),
               rig);
}

TEST(CurveMatching, FollowsTheDistanceAndPlaysOnWhereItIsLevel) {
  Stage stage = Stopping("distance_left");
  for (const auto& [left, time] : {std::pair{"9", 0.0}, {"1", 0.125}, {"0.25", 0.5}, {"0", 0.75}}) {
    stage.Step(0.1, Fill("{set: {v: $0}}", {left}));
    EXPECT_THAT(stage.Time("a"), IsAbout(time)) << left;
  }
  stage.Steps(2, 0.1);
  EXPECT_THAT(stage.Time("a"), IsAbout(0.95));
}

TEST(CurveMatching, TakesAScaledCharactersRealMetresAndHeadingsPastHalfATurn) {
  Stage giant = Stopping("distance");
  giant.Step(0.1, "{spawn: {scale: 2}}, {set: {v: 2}}");
  EXPECT_THAT(giant.Time("a"), IsAbout(0.25));

  Stage stage = Stopping("heading");
  stage.Step(0.1, "{set: {v: -200}}");
  EXPECT_THAT(stage.Time("a"), IsAbout(1));
  const v1::QueryResult curves = stage.Ask("{curves: {character: 1, names: heading_left}}");
  EXPECT_THAT(curves.curves().values(0).value(), IsAbout(-50, 0.01));
}

TEST(CurveMatching, AMissingCurveSaysHowToGetIt) {
  EXPECT_THAT(
      CompileErrors(
          "{nodes: {id: n, clip: {name: walk, match: {curve: distance, value: 1}}}, output: n}"),
      HasSubstr("root_motion: {curves: true}"));
}

constexpr char kCompass[] = R"(
    parameters: {name: direction, angle: 175, $0}
    nodes: {id: n, blend_space: {x: direction, $1}}
    output: n)";

TEST(Angles, SmoothingAndBlendSpacesGoTheShortWayRound) {
  Stage stage(
      Fill(kCompass,
           {"smoothing: {max_speed: 50}",
            "samples: [{clip: a}, {clip: b, x: 90}, {clip: c, x: 180}, {clip: one, x: -90}]"}));
  stage.Step(0.1);
  stage.Step(0.1, "{set: {direction: -175}}");
  EXPECT_THAT(stage.Weight("c"), IsAbout(1));
  stage.Step(1);
  EXPECT_THAT(stage.Weight("one"), IsAbout(5.0 / 90));
  EXPECT_EQ(stage.Inspect().values(0).value(), "-175");
}

TEST(Angles, APlaneIsContinuousAllRound) {
  Stage stage(
      Fill(kCompass, {"",
                      "y: 0.6, samples: [{clip: a, x: 120, y: 1}, {clip: b, x: -120, y: 1}, "
                      "{clip: c, y: 1}, {clip: one}]"}));
  std::map<std::string, double> last;
  for (int degrees = -400; degrees <= 400; degrees += 4) {
    stage.Step(0, Fill("{set: {direction: $0}}", {std::to_string(degrees)}));
    for (const char* clip : {"a", "b", "c", "one"}) {
      const double weight = stage.Weight(clip);
      EXPECT_THAT(weight, IsAbout(last.emplace(clip, weight).first->second, 0.05)) << degrees;
      last[clip] = weight;
    }
  }
}

TEST(Angles, SamplesAtBothEndsOfTheTurnStayAsGiven) {
  Stage stage(Fill(kCompass, {"", "samples: [{clip: a, x: -180}, {clip: b}, {clip: a, x: 180}]"}));
  stage.Step(0, "{set: {direction: 225}}");
  EXPECT_THAT(stage.Weight("a"), IsAbout(0.75));
}

// The clip that shows at each of 20 steps a second.
std::string Choices(const std::string& spawn, int seconds) {
  Stage stage(R"(
    clips: {name: other, source: two, end: 1}
    nodes: {id: n, random: {duration: 0, choices: [{clip: one, weight: 3}, {clip: other}]}}
    output: n)");
  stage.Step(0.05, spawn);
  std::string choices;
  for (int i = 0; i < seconds * 20; ++i) {
    stage.Step(0.05);
    choices += stage.Inspect(stage.session().character_ids()[0]).nodes(0).details(0).value();
  }
  return choices;
}

TEST(RandomNode, FollowsTheSeedOrElseTheIdAndTheWeights) {
  const std::string seeded = Choices("{spawn: {seed: 7}}", 400);
  EXPECT_THAT(std::ranges::count(seeded, '0') / 8000.0, IsAbout(0.75, 0.08));
  EXPECT_EQ(Choices("{character: 2, spawn: {seed: 7}}", 40), seeded.substr(0, 800));
  EXPECT_NE(Choices("{spawn: {}}", 40), Choices("{character: 2, spawn: {}}", 40));
}

TEST(RandomNode, StartsEachClipFromItsStartAsTheLastOneEnds) {
  Stage stage(
      "{nodes: {id: n, random: {duration: 0.4, choices: [{clip: one}, {clip: two}]}}, output: n}");
  int fades = 0;
  for (int i = 0; i < 200; ++i) {
    stage.Step(0.1);
    const double weight = stage.Weight("one");
    if (std::abs(weight - 0.5) > 0.01) continue;
    ++fades;
    const bool leaves = stage.Time("one") > 0.5;
    EXPECT_THAT(stage.Time("one"), IsAbout(leaves ? 0.7 : 0.2, 0.01));
    EXPECT_THAT(stage.Time("two"), IsAbout(leaves ? 0.2 : 1.7, 0.01));
  }
  EXPECT_GT(fades, 3);
}

constexpr char kWeapons[] = R"(
    parameters: {name: weapon, int: 0}
    clip_sets:
      - {name: rifle, when: weapon == 1, blend_time: 0.4, clips: {replace: one, with: two}}
      - {name: bow, when: weapon == 2, blend_time: 0.4, clips: {replace: one, with: a}}
    montages: {name: m, slot: action, clip: one}
    nodes: [{id: n, $0}, {id: action, slot: {source: n}}]
    output: action)";

TEST(ClipSets, FadeWithoutPassingThroughTheOriginalAndKeepThePhase) {
  for (const char* node : {"clip: {name: one}", "clip: {name: one, loop: false}",
                           "blend_space: {x: 0, samples: {clip: one}}"}) {
    Stage stage(Fill(kWeapons, {node}));
    stage.Step(0.5, "{set: {weapon: 1}}");
    EXPECT_THAT(stage.Weight("two"), IsAbout(1));
    stage.Step(0.001, "{set: {weapon: 2}}");
    stage.Step(0.199);
    EXPECT_THAT(stage.Weight("a"), IsAbout(0.5));
    EXPECT_THAT(stage.Weight("two"), IsAbout(0.5));
    EXPECT_THAT(stage.Time("a") / 4, IsAbout(stage.Time("two") / 2, 0.06)) << node;
    stage.Step(0.2);
    EXPECT_EQ(stage.Inspect().recipe_size(), 1);
  }
}

TEST(ClipSets, AFadeDoublesNoNotify) {
  for (const char* loop : {"true", "false"}) {
    Stage stage(Fill(R"(
      parameters: {name: armed, bool: false}
      clips: [{name: one, notifies: &step {name: step, time: 0.45}}, {name: other, source: one, notifies: *step}]
      clip_sets: {name: armed, when: armed, blend_time: 0.5, clips: {replace: one, with: other}}
      nodes: {id: n, clip: {name: one, loop: $0}}
      output: n)",
                     {loop}));
    stage.Step(0.2);
    int steps = 0;
    for (int i = 0; i < 7; ++i) steps += stage.Step(0.1, "{set: {armed: true}}").events_size();
    EXPECT_EQ(steps, 1) << loop;
  }
}

TEST(ClipSets, AMontageKeepsTheClipThatItStartedWith) {
  Stage stage(Fill(kWeapons, {"clip: {name: rest}"}));
  stage.Step(0.1);
  stage.Step(0.5, "{set: {weapon: 1}}, {play_montage: {name: m}}");
  stage = stage.Restore(stage.session().Save()).value();
  stage.Step(1, "{set: {weapon: 0}}");
  EXPECT_THAT(stage.Time("two"), IsAbout(1.5));
  stage.Step(0.5, "{play_montage: {name: m}}");
  EXPECT_THAT(stage.Weight("one"), IsAbout(1));
}

TEST(ClipSets, ReplaceAnAimOffsetsSamples) {
  Stage stage(R"(
    parameters: {name: armed, bool: false}
    clip_sets: {name: rifle, when: armed, clips: {replace: lean, with: twist}}
    nodes: [{id: n, clip: {name: rest}},
            {id: aim, aim_offset: {source: n, yaw: 1, samples: [{clip: rest}, {clip: lean, yaw: 1}]}}]
    output: aim)");
  stage.Step(0.1);
  EXPECT_THAT(stage.Model("spine").rotation, IsRotation(Turn(kZ, 90)));
  stage.Step(0.1, "{set: {armed: true}}");
  EXPECT_THAT(stage.Model("spine").rotation, IsRotation(Turn(kY, 60)));
}

}  // namespace
}  // namespace posewire::test
