// Root motion adds up to the same whole at any tick rate.
#include "tests/support/random_text.h"
#include "tests/support/stage.h"

namespace posewire::test {
namespace {

// Plays for `quarters` quarter seconds, at `rate` steps a second or for 0 in one step, and gives
// where root motion has taken the character.
Transform TotalTravel(const std::string& graph, const std::string& commands, int quarters, int rate,
                      const v1::Rig& rig = TestRig()) {
  Stage stage(graph, rig);
  const double dt = rate == 0 ? quarters / 4.0 : 1.0 / rate;
  Transform total;
  for (int step = 0; step < std::max(quarters * rate / 4, 1); ++step) {
    stage.Step(dt, step == 0 ? "{spawn: {apply_root_motion: true}}, " + commands : "");
    total = {total.position + Rotate(total.rotation, stage.RootMotion().position),
             total.rotation * stage.RootMotion().rotation};
  }
  EXPECT_THAT(stage.World("root").position, IsNear(total.position, 1e-4));
  return total;
}

constexpr std::array kTickRates = {0, 20, 60, 128};
constexpr char kPlay[] = "{play_montage: {name: m}}";

// The montage `m`, with the fields $0, over the clip $1. $2 is further nodes, and $3 the output.
std::string MontageOver(const std::string& montage, const std::string& source = "rest",
                        const std::string& nodes = "", const std::string& output = "slot") {
  return Fill(R"yaml({variables: {name: acting, expression: "montage_playing('m')"},
      clips: [{name: walk, root_motion: {bone: root}}, {name: corner, root_motion: {bone: root}}],
      montages: {name: m, slot: slot, $0}, output: $3,
      nodes: [{id: under, clip: {name: $1}}, {id: slot, slot: {source: under}}, $2]})yaml",
              {montage, source, nodes, output});
}

TEST(RootMotionTotal, AMontageGivesAllOfItsClipAndItsSourceTheRestOfTheTime) {
  for (const int rate : kTickRates) {
    const Transform total =
        TotalTravel(MontageOver("clip: corner, rate: 1.3", "walk"), kPlay, 4, rate);
    EXPECT_THAT(total.position, IsNear({2 * (1 - 1 / 1.3), 0, 1}, 1e-4)) << rate;
    EXPECT_THAT(total.rotation, IsRotation(Turn(kY, 90), 0.01)) << rate;
  }
}

TEST(RootMotionTotal, AMontageThatShowsOnlyWhileItPlaysKeepsItsLastStep) {
  for (const char* node :
       {"multi_blend_per_bone: {source: under, masks: {input: slot, branches: {bone: root}, "
        "rules: {first: {node: slot}}}}",
        "blend: {a: under, b: slot, weight: acting}",
        "select: {by: acting, inputs: [under, slot]}"}) {
    const std::string graph =
        MontageOver("clip: walk", "rest", Fill("{id: top, $0}", {node}), "top");
    for (const int rate : kTickRates) {
      EXPECT_THAT(TotalTravel(graph, kPlay, 5, rate).position, IsNear({0, 0, 2}, 1e-4)) << node;
    }
  }
}

TEST(RootMotionTotal, OneStepFollowsAMontagesFades) {
  const std::string graph = MontageOver("clip: walk, blend_in: 0.2, blend_out: 0.3");
  for (const int rate : kTickRates) {
    EXPECT_THAT(TotalTravel(graph, kPlay, 4, rate).position, IsNear({0, 0, 1.5}, 2e-3)) << rate;
  }
  Stage stage(MontageOver("clip: walk"));
  stage.Step(0.25, kPlay);
  stage.Step(1, "{stop_montage: {name: m, blend_out: 0.5}}");
  // Its parts last 1/120 s, and each counts by the weight at its end.
  EXPECT_THAT(stage.RootMotion().position, IsNear({0, 0, 0.5 - 1.0 / 120}));
}

TEST(RootMotionTotal, AHugeStepPlaysAllOfAShortLoopOfSections) {
  Stage stage(
      R"({clips: {name: walk, root_motion: {bone: root}, notifies: {name: tick, time: 0.001}},
      montages: {name: m, slot: slot, clip: walk,
                 sections: [{name: p}, {name: q, time: 0.004, next: p}, {name: r, time: 0.007}]},
      nodes: [{id: under, clip: {name: rest}}, {id: slot, slot: {source: under}}], output: slot})");
  const v1::StepResponse& reply = stage.Step(60, kPlay);
  EXPECT_THAT(stage.RootMotion().position, IsNear({0, 0, 120}));
  EXPECT_EQ(reply.events_size() + reply.dropped_events(), 8572);
  EXPECT_THAT(stage.Inspect().montages(0).time(), IsAbout(0.003, 1e-9));
}

// The test rig, with a clip `wander` of 1 s in which the root speeds up, slows down and turns.
v1::Rig WithWander(Random& random) {
  v1::Rig rig = TestRig();
  AddClip(rig, "wander", 1);
  const std::vector<double> times = {random.Pick({0.0, 1.0 / 24}), 0.3, random.Real(0.4, 0.9), 1};
  std::vector<Vec3> positions;
  std::vector<Quat> rotations;
  for (size_t key = 0; key < times.size(); ++key) {
    positions.push_back({random.Real(-1, 1), 0, random.Real(-1, 1)});
    rotations.push_back(Turn(kY, random.Real(-80, 80)));
  }
  AddPositions(rig, "root", times, positions);
  AddRotations(rig, "root", times, rotations);
  return rig;
}

TEST(RootMotionTotal, RandomOneShotsLoopsAndMontagesAddUpAlikeAtEveryTickRate) {
  RandomText random(7);
  const auto real = [&](double low, double high) { return std::to_string(random.Real(low, high)); };
  for (int trial = 0; trial < 120; ++trial) {
    const v1::Rig rig = WithWander(random);
    const bool montage = trial % 2 == 0;
    // A source wakes for the whole of the step in which a montage ends, so only an even one is the
    // same from then on.
    const std::string source = montage ? random.OneOf({"name: rest", "name: walk, rate: 0.7"})
                                       : Fill("name: wander, loop: $0, rate: $1, start_time: $2",
                                              {random.Flag(), real(-3, 3), real(0, 1)});
    const std::string graph = Fill(
        R"({clips: [{name: walk, root_motion: {bone: root}},
                    {name: wander, root_motion: {bone: root, align: true, turn: $0}}],
            montages: {name: m, slot: slot, clip: wander, rate: $1, hold: $2, sections: [
                {name: p, next: "$3"}, {name: q, time: $4, next: "$5"}, {name: r, time: 0.8}]},
            nodes: [{id: under, clip: {$6}}, {id: slot, slot: {source: under}}], output: slot})",
        {random.Flag(), real(0.4, 3), random.OneOf({"false", "false", "true"}),
         random.OneOf({"q", "q", "r", "p", ""}), real(0.1, 0.7),
         random.OneOf({"r", "r", "p", "q", ""}), source});
    const std::string commands =
        montage ? Fill("{play_montage: {name: m, section: $0}}", {random.OneOf({"p", "q"})}) : "";
    const int quarters = random.Int(1, 10);
    SCOPED_TRACE(graph);
    const Transform whole = TotalTravel(graph, commands, quarters, 0, rig);
    for (const int rate : {20, 60, 128}) {
      const Transform total = TotalTravel(graph, commands, quarters, rate, rig);
      ASSERT_THAT(total.position, IsNear(whole.position, 1e-4)) << rate;
      ASSERT_THAT(total.rotation, IsRotation(whole.rotation, 0.01)) << rate;
    }
  }
}

// An idle of 3 s, a walk of 1.4 m/s, a run of 4 m/s, and turns on the spot and in a circle.
v1::Rig WithGaits() {
  v1::Rig rig = TestRig();
  AddClip(rig, "idle", 3);
  AddClip(rig, "stroll", 1);
  AddPositions(rig, "root", {0, 1}, {{}, {0, 0, 1.4}});
  AddClip(rig, "run", 0.7);
  AddPositions(rig, "root", {0, 0.7}, {{}, {0, 0, 2.8}});
  AddClip(rig, "sidle", 1);
  AddPositions(rig, "root", {0, 1}, {{}, {1.4, 0, 0}});
  AddClip(rig, "pivot", 1);
  AddRotations(rig, "root", {0, 1}, {{}, Turn(kY, 90)});
  return rig;
}

Transform TravelInASecond(const std::string& blend_space, int rate) {
  return TotalTravel(Fill(R"({output: gait, nodes: {id: gait, blend_space: {$0}}, clips: [
      {name: stroll, root_motion: {bone: root}}, {name: run, root_motion: {bone: root}},
      {name: sidle, root_motion: {bone: root}}, {name: pivot, root_motion: {bone: root}}]})",
                          {blend_space}),
                     "", 4, rate, WithGaits());
}

TEST(BlendSpaceSpeed, IsTheWeightedMeanOfItsSamplesSpeeds) {
  for (const double speed : {0.05, 0.7, 1.4, 2.0, 2.7, 3.9}) {
    for (const int rate : kTickRates) {
      const std::string space =
          Fill("x: $0, samples: [{clip: idle}, {clip: stroll, x: 1.4}, {clip: run, x: 4}]",
               {std::to_string(speed)});
      EXPECT_THAT(TravelInASecond(space, rate).position, IsNear({0, 0, speed}, 1e-4)) << rate;
    }
  }
}

TEST(BlendSpaceSpeed, HoldsOnAPlaneAndForSamplesWithTheirOwnRates) {
  EXPECT_THAT(TravelInASecond("x: 0.3, y: 0.5, samples: [{clip: idle}, {clip: stroll, y: 1.4}, "
                              "{clip: sidle, x: 1.4}]",
                              60)
                  .position,
              IsNear({0.3, 0, 0.5}));
  EXPECT_THAT(TravelInASecond(
                  "x: 0.5, samples: [{clip: stroll, rate: 0.5}, {clip: run, x: 1, rate: 2}]", 60)
                  .position,
              IsNear({0, 0, (0.7 + 8) / 2}));
}

TEST(BlendSpaceSpeed, HoldsForTurningOnTheSpot) {
  EXPECT_THAT(TravelInASecond("x: 45, samples: [{clip: idle}, {clip: pivot, x: 90}]", 60).rotation,
              IsRotation(Turn(kY, 45)));
}

}  // namespace
}  // namespace posewire::test
