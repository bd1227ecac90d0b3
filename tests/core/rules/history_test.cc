// History, fractional ticks and raycasts.
#include "core/base/messages.h"

#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::string Target(const std::string& clip = "rest") {
  return Fill(R"(
    hitboxes:
      - {name: chest, bone: chest, tags: torso, box: {half_extents: [0.2, 0.1, 0.1]}}
      - {name: plate, bone: chest, tags: armour, box: {center: [0, 0, -0.2], half_extents: [0.1, 0.1, 0.05]}}
      - {name: skull, bone: head, sphere: {center: [0, 0.25, 0], radius: 0.125}}
      - {name: sleeve, bone: arm, capsule: {a: [0.1, 0, 0], b: [0.5, 0, 0], radius: 0.05}}
    nodes: {id: play, clip: {name: $0, loop: false}}
    output: play)",
              {clip});
}

// "character hitbox distance", to the millimetre, for each hit.
Strings Shoot(Stage& stage, const std::string& fields) {
  const v1::QueryResult result = stage.Ask("{raycast: {" + fields + "}}");
  EXPECT_TRUE(result.has_raycast()) << result.DebugString();
  Strings hits;
  for (const v1::Hit& hit : result.raycast().hits()) {
    hits.push_back(std::to_string(hit.character()) + " " + hit.hitbox() + " " +
                   NumberText(std::round(hit.distance() * 1000) / 1000));
  }
  return hits;
}

std::string CodeAt(Stage& stage, const std::string& tick) {
  return stage.Ask("{pose: {character: 1, tick: " + tick + "}}").error().code();
}

TEST(History, ReachesBackAtLeastASecondByDefault) {
  Stage stage(Target("a"));
  stage.Steps(300, 1.0 / 128);
  EXPECT_THAT(stage.Local("dial_a", "tick: 172").position.y, IsAbout(172.0 / 128));
  stage.Step(5);
  EXPECT_EQ(CodeAt(stage, "300.9"), "");
}

TEST(History, ATickOutsideTheWindowFailsThatQueryAlone) {
  Stage stage(Target());
  stage.Steps(20, 0.25);
  for (const char* tick : {"2", "20.001", "-1", "1e30"}) {
    EXPECT_EQ(CodeAt(stage, tick), "OUT_OF_RANGE") << tick;
  }
  const v1::StepResponse reply =
      stage.Send("{queries: [{pose: {character: 1, tick: 2}}, {pose: {character: 1}}]}").value();
  EXPECT_EQ(reply.results().at(0).error().code(), "OUT_OF_RANGE");
  EXPECT_TRUE(reply.results().at(1).has_pose());
}

TEST(History, StillHoldsACharacterWhoHasGone) {
  Stage stage(Target("wave"));
  stage.Step(0.25);
  const std::string live = stage.Ask("{pose: {character: 1}}").SerializeAsString();
  stage.Step(0.25, "{despawn: {}}");
  EXPECT_EQ(stage.Ask("{pose: {character: 1, tick: 1}}").SerializeAsString(), live);
  EXPECT_EQ(CodeAt(stage, "2"), "NOT_FOUND");
  EXPECT_THAT(Shoot(stage, "origin: [0, 2, -5], direction: [0, 0, 1], tick: 1"),
              ElementsAre("1 skull 4.875"));
  EXPECT_THAT(Shoot(stage, "origin: [0, 2, -5], direction: [0, 0, 1]"), IsEmpty());
}

TEST(History, AFractionBlendsEachBonesWorldTransform) {
  Stage stage(Target("wave"));
  stage.Step(0);
  stage.Step(1, "{move: {position: [0, 0, 8]}}");
  // The hand goes along the chord from [0.75, 1.5, 0] to [0.25, 2, 8], not round the arc.
  const Transform hand = stage.World("hand", "tick: 1.25");
  EXPECT_THAT(hand.position, IsNear({0.625, 1.625, 2}));
  EXPECT_THAT(hand.rotation, IsRotation(Nlerp({}, Turn(kZ, 90), 0.25)));
  EXPECT_THAT(stage.Model("hand", "tick: 1.25").position, IsNear({0.625, 1.625, 0}));
}

TEST(History, AcrossATeleportTheEarlierTickHolds) {
  Stage stage(Target("wave"));
  stage.Step(0);
  stage.Step(1, "{move: {position: [0, 0, 8], teleport: true}}");
  stage.Step(0, "{move: {position: [0, 0, 10]}}");
  EXPECT_THAT(stage.World("hand", "tick: 1.99").position, IsNear({0.75, 1.5, 0}));
  EXPECT_THAT(stage.World("hand", "tick: 2.5").position, IsNear({0.25, 2, 9}));
}

TEST(History, AcrossASpawnOrDespawnTheEarlierTickHolds) {
  Stage stage(Target());
  stage.Step(0.125);
  stage.Step(0.125, "{despawn: {}}, {character: 2, spawn: {}}");
  stage.Step(0.125,
             "{character: 2, despawn: {}}, {character: 2, spawn: {}}, "
             "{character: 2, move: {position: [0, 0, 4]}}");
  const std::string ray = "origin: [0, 2, -5], direction: [0, 0, 1], tick: ";
  EXPECT_THAT(Shoot(stage, ray + "1.9"), ElementsAre("1 skull 4.875"));
  EXPECT_THAT(Shoot(stage, ray + "2.9"), ElementsAre("2 skull 4.875"));
}

TEST(Raycasts, ReportTheNearestHitOnEachCharacterNearestFirst) {
  Stage stage(Target());
  stage.Step(0,
             "{spawn: {}}, {character: 2, spawn: {}}, {character: 3, spawn: {}}, "
             "{character: 2, move: {position: [0, 0, -2], rotation: [0, 1, 0, 0]}}");
  const std::string ray = "origin: [0, 1.5, -5], direction: [0, 0, 1], ";
  EXPECT_THAT(Shoot(stage, ray), ElementsAre("2 chest 2.9", "1 plate 4.75", "3 plate 4.75"));
  EXPECT_THAT(Shoot(stage, ray + "max_distance: 4.7"), ElementsAre("2 chest 2.9"));
  EXPECT_THAT(Shoot(stage, ray + "ignore: {characters: [2, 3], tags: armour}"),
              ElementsAre("1 chest 4.9"));
}

TEST(Raycasts, MeasureInMetresWhateverTheDirectionsLength) {
  Stage stage(Target());
  stage.Step(0);
  for (const std::string length : {"1e-20", "0.01", "300"}) {
    EXPECT_THAT(
        Shoot(stage, "origin: [0.6, 1.5, -5], max_distance: 5, direction: [0, 0, " + length + "]"),
        ElementsAre("1 sleeve 4.95"));
  }
}

TEST(Raycasts, GiveTheBonePointAndNormal) {
  Stage stage(Target());
  stage.Step(0, "{move: {position: [1, 0, 0]}}");
  const v1::Hit hit =
      stage.Ask("{raycast: {origin: [1, 5, 0], direction: [0, -1, 0]}}").raycast().hits().at(0);
  EXPECT_EQ(hit.bone(), "head");
  EXPECT_THAT(ToVec3(hit.point()), IsNear({1, 2.125, 0}));
  EXPECT_THAT(ToVec3(hit.normal()), IsNear(kY));
}

TEST(Raycasts, OneThatStartsInsideHitsAtZeroAndOneThatPointsAwayMisses) {
  Stage stage(Target());
  stage.Step(0);
  EXPECT_THAT(Shoot(stage, "origin: [0, 2, 0.1], direction: [0, 0, 1]"), ElementsAre("1 skull 0"));
  EXPECT_THAT(Shoot(stage, "origin: [0, 2, 0.2], direction: [0, 0, 1]"), IsEmpty());
}

TEST(Raycasts, AHitboxTakesItsBonesUnevenScale) {
  v1::Rig rig = TestRig();
  AddClip(rig, "stretch", 1);
  AddScales(rig, "head", {0}, {{1, 2, -8}});
  Stage stage(Target("stretch"), rig);
  stage.Step(0);
  EXPECT_THAT(Shoot(stage, "origin: [0, 2.25, -5], direction: [0, 0, 1]"),
              ElementsAre("1 skull 4"));
  EXPECT_THAT(Shoot(stage, "origin: [-5, 2.25, 0], direction: [1, 0, 0]"),
              ElementsAre("1 skull 4.875"));
}

TEST(History, BetweenTwoTicksOfAFastTurnBonesAndHitboxesStayOnTheirArc) {
  Stage stage(Target());
  stage.Step(0.05);
  stage.Step(0.05, "{move: {position: [2, 0, 0], rotation: [0, 0.8660254, 0, 0.5]}}");
  const Quat halfway = Turn(kY, 60);
  const Transform hand = stage.World("hand", "tick: 1.5");
  EXPECT_THAT(hand.position, IsNear(kX + Rotate(halfway, {0.75, 1.5, 0})));
  EXPECT_THAT(hand.rotation, IsRotation(halfway));
  // Straight down onto the end of the sleeve.
  EXPECT_THAT(
      Shoot(stage, Fill("origin: [$0, 3, $1], direction: [0, -1, 0], tick: 1.5",
                        {std::to_string(hand.position.x), std::to_string(hand.position.z)})),
      ElementsAre("1 sleeve 1.45"));
}

}  // namespace
}  // namespace posewire::test
