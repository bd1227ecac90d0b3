// What root motion makes of a take: its heading through rolls, and where it starts.
#include <functional>

#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using ::testing::HasSubstr;

// The test rig with the 1 s clip `take`, in which the hips are keyed 60 times a second.
v1::Rig WithTake(const std::function<Transform(double)>& hips) {
  std::vector<double> times;
  std::vector<Vec3> positions;
  std::vector<Quat> rotations;
  for (int frame = 0; frame <= 60; ++frame) {
    times.push_back(frame / 60.0);
    positions.push_back(hips(times.back()).position);
    rotations.push_back(hips(times.back()).rotation);
  }
  v1::Rig rig = TestRig();
  AddClip(rig, "take", 1);
  AddPositions(rig, "hips", times, positions);
  AddRotations(rig, "hips", times, rotations);
  return rig;
}

std::string PlayingTake(const std::string& root_motion, const std::string& cut = "") {
  return Fill(R"({clips: {name: take, root_motion: {$0}, $1}, output: play,
      nodes: {id: play, clip: {name: take, loop: false}}})",
              {root_motion, cut});
}

// The character's heading in degrees after each 1/120 s. In the world, the hips must move as keyed.
std::vector<double> Headings(const std::function<Quat(double)>& rotation) {
  const auto hips = [&](double t) { return Transform{{0, 1, 3 * t}, rotation(t)}; };
  Stage stage(PlayingTake("bone: hips"), WithTake(hips));
  stage.Step(0, "{spawn: {apply_root_motion: true}}");
  std::vector<double> headings = {0};
  for (int tick = 1; tick <= 120; ++tick) {
    stage.Step(1.0 / 120);
    const Quat turn = stage.RootMotion().rotation;
    headings.push_back(headings.back() + 2 * std::atan(turn.y / turn.w) / kRadiansPerDegree);
    EXPECT_LT(std::abs(headings[tick] - headings[tick - 1]), 4) << "at tick " << tick;
    if (tick % 2 == 1) continue;
    EXPECT_THAT(stage.World("hips").position, IsNear(hips(tick / 120.0).position));
    EXPECT_THAT(stage.World("hips").rotation, IsRotation(hips(tick / 120.0).rotation, 0.25));
  }
  return headings;
}

TEST(RootMotionHeading, ARollOrAFlipWithALittleLeanTurnsNobody) {
  for (const Vec3& axis : {kX, -kX, kZ, NormalizedOr({1, 0, 1}, {})}) {
    for (const double lean : {-3.0, 3.0}) {
      const std::vector<double> headings = Headings([&](double t) {
        return Turn(Cross(axis, kY), lean * std::sin(kPi * t)) * Turn(axis, 360 * t);
      });
      EXPECT_THAT(headings, testing::Each(IsAbout(0, 3)));
      EXPECT_THAT(headings.back(), IsAbout(0, 0.1));
    }
  }
}

TEST(RootMotionHeading, ARollOverTheShoulderDoesNotSpinTheCharacter) {
  const std::vector<double> headings =
      Headings([](double t) { return Turn(Rotate(Turn(kZ, 30), kX), 360 * t); });
  EXPECT_THAT(headings, testing::Each(IsAbout(0, 40)));
  EXPECT_THAT(headings.back(), IsAbout(0, 0.1));
}

TEST(RootMotionHeading, ARollThatCurvesTurnsEvenly) {
  const std::vector<double> headings =
      Headings([](double t) { return Turn(kY, 90 * t) * Turn(kX, 360 * t); });
  for (const int tick : {30, 60, 90, 120}) EXPECT_THAT(headings[tick], IsAbout(0.75 * tick, 0.1));
}

TEST(RootMotionHeading, RollingOverOnTheGroundIsNoTurn) {
  const std::vector<double> headings = Headings([](double t) {
    return Turn(kZ, 720 * std::max(t - 0.5, 0.0)) * Turn(kX, std::min(180 * t, 90.0));
  });
  EXPECT_THAT(headings, testing::Each(IsAbout(0, 0.1)));
}

TEST(RootMotionHeading, ATurnIsFollowedWhileTheBodyStaysDown) {
  const std::vector<double> headings = Headings([](double t) {
    return Turn(kY, 200 * std::max(t - 0.5, 0.0)) * Turn(kX, std::min(360 * t, 180.0));
  });
  EXPECT_THAT(headings[60], IsAbout(0, 0.1));
  EXPECT_THAT(headings[120], IsAbout(100, 0.1));
}

// From [-2, 1, 5], at 2 m/s along X and facing that way.
Transform FarWalk(double t) { return {{2 * t - 2, 1, 5}, Turn(kY, 90)}; }

TEST(RootMotionAlign, ATakeOffTheOriginStandsOverItsCharacterAndWalksAhead) {
  for (const char* fields : {"bone: hips", "bone: hips, turn: false"}) {
    Stage stage(PlayingTake(fields), WithTake(FarWalk));
    stage.Step(0.25);
    EXPECT_THAT(stage.Model("hand").position, IsNear({0.75, 1.5, 0}));
    EXPECT_THAT(stage.Model("root").position, IsNear({}));
    EXPECT_THAT(stage.RootMotion().position, IsNear({0, 0, 0.5}));
    ASSERT_EQ(stage.session().graph()->warnings.size(), 1);
    EXPECT_THAT(stage.session().graph()->warnings[0].message, HasSubstr("starts 5.39 m from"));
  }
}

TEST(RootMotionAlign, IsTheDefaultPastAQuarterOfTheHeightAndCanBeChosen) {
  // The skeleton is 1.75 m high, and a cut starts where its take has got to.
  const v1::Rig rig = WithTake([](double t) { return Transform{{t, 1, 0}}; });
  for (const auto& [fields, start, x] : {std::tuple{"", "0.43", 0.43},
                                         {"", "0.44", 0},
                                         {"align: true", "0.1", 0},
                                         {"align: false", "0.9", 0.9}}) {
    Stage stage(PlayingTake(Fill("bone: hips, $0", {fields}), Fill("start: $0", {start})), rig);
    stage.Step(0.05);
    EXPECT_THAT(stage.Model("hips").position, IsNear({x, 1, 0})) << fields << start;
    EXPECT_EQ(stage.session().graph()->warnings.size(), std::string(start) == "0.44" ? 1 : 0);
  }
}

TEST(RootMotionAlign, TakesTheHeadingFromTheHipsUnderARootThatDoesNotTurn) {
  v1::Rig rig = WithTake([](double) { return Transform{kY, Turn(kY, -90) * Turn(kX, 20)}; });
  AddPositions(rig, "root", {0, 1}, {{4, 0, 4}, {2, 0, 4}});
  Stage stage(PlayingTake("bone: root"), rig);
  stage.Step(0.5);
  EXPECT_THAT(stage.RootMotion().position, IsNear({0, 0, 1}));
  EXPECT_THAT(stage.Model("hips").rotation, IsRotation(Turn(kX, 20)));
}

TEST(RootMotionBranches, ALooseBoneThatTravelsWithTheBodyStaysWithIt) {
  v1::Rig rig = WithTake(FarWalk);
  AddPositions(rig, "dial_a", {0, 1}, {{-1.5, 1, 5}, {0.5, 1, 5}});
  Stage stage(PlayingTake("bone: hips"), rig);
  stage.Step(0.75);
  EXPECT_THAT(stage.Model("dial_a").position, IsNear({0, 1, 0.5}));
  EXPECT_THAT(stage.Model("dial_b").position, IsNear({}));
}

}  // namespace
}  // namespace posewire::test
