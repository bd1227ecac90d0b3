// Sphere sweeps, overlaps, hitbox shapes and melee sweeps.

#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr char kTarget[] = R"({output: n, nodes: {id: n, clip: {name: rest}}, hitboxes: [
    {name: head, bone: head, tags: weak, sphere: {radius: 0.1}},
    {name: torso, bone: spine, box: {half_extents: [0.2, 0.2, 0.1]}}]})";

TEST(SphereSweep, ReportsTheCentresTravelAndThePointOfTouch) {
  Stage stage(kTarget);
  stage.Step(0, "{move: {position: [0, 0, 5]}}");
  const v1::Hits hits =
      stage.Ask("{sphere_sweep: {origin: [0, 1.75, 0], direction: [0, 0, 2], radius: 0.2}}")
          .sphere_sweep();
  ASSERT_EQ(hits.hits_size(), 1);
  const v1::Hit& hit = hits.hits(0);
  EXPECT_EQ(hit.bone(), "head");
  EXPECT_THAT(hit.tags(), ElementsAre("weak"));
  EXPECT_THAT(hit.distance(), IsAbout(4.7));
  EXPECT_THAT(hit.point().z(), testing::FloatNear(4.9, 1e-4));
  EXPECT_THAT(hit.normal().z(), testing::FloatNear(-1, 1e-4));
}

TEST(Overlap, FindsEachCharactersNearestHitboxAndHonoursIgnore) {
  Stage stage(kTarget);
  stage.Step(
      0, "{spawn: {}}, {character: 2, spawn: {}}, {character: 2, move: {position: [0, 0, 0.2]}}");
  const auto found = [&](const std::string& ignore) {
    Strings names;
    const v1::QueryResult result =
        stage.Ask("{overlap: {center: [0, 1.75, 0.5], radius: 0.45, ignore: {" + ignore + "}}}");
    for (const v1::Hit& hit : result.overlap().hits())
      names.push_back(hit.hitbox() + std::to_string(hit.character()));
    return names;
  };
  EXPECT_THAT(found(""), ElementsAre("head2", "head1"));
  EXPECT_THAT(found("tags: weak"), ElementsAre("torso2"));
  EXPECT_THAT(found("characters: 2"), ElementsAre("head1"));
}

TEST(HitboxShapes, StandInTheWorld) {
  Stage stage(kTarget);
  stage.Step(0, "{move: {position: [3, 0, 0], rotation: [0, 1, 0, 1]}}");
  const v1::HitboxShapes shapes = stage.Ask("{hitboxes: {ignore: {tags: weak}}}").hitboxes();
  ASSERT_EQ(shapes.shapes_size(), 1);
  EXPECT_EQ(shapes.shapes(0).position().x(), 3);
  EXPECT_THAT(shapes.shapes(0).axes(0).z(), testing::FloatNear(-1, 1e-6));
  EXPECT_EQ(shapes.shapes(0).box().half_extents().z(), 0.1F);
}

TEST(MeleeSweep, AtTheInstantThatAMontageEndsTheBladeIsWhereThePoseHasIt) {
  Stage stage(R"({output: slot, nodes: [{id: n, clip: {name: rest}}, {id: slot, slot: {source: n}}],
      montages: {name: lunge, slot: slot, clip: shift, blend_in: 0, blend_out: 0},
      sockets: {name: fist, bone: root, position: [0, 1.75, 0], radius: 0.1},
      hitboxes: {name: head, bone: head, sphere: {radius: 0.1}}})");
  stage.Step(0.6, R"({spawn: {}}, {play_montage: {name: lunge}}, {character: 2, spawn: {}},
      {character: 3, spawn: {}}, {character: 3, move: {position: [0, 0, 1]}})");
  stage.Step(0.6);
  const auto victims = [&](const std::string& from) {
    std::vector<uint64_t> ids;
    const v1::QueryResult result =
        stage.Ask("{melee_sweep: {character: 1, socket: fist, from_tick: " + from + "}}");
    for (const v1::Hit& hit : result.melee_sweep().hits()) ids.push_back(hit.character());
    return ids;
  };
  EXPECT_THAT(victims("1"), ElementsAre(3));
  EXPECT_THAT(victims("2"), ElementsAre(2));
}

// The arm swings half a turn about Y from 0.05 s to 0.15 s, through -Z. The blade ends 1.5 m from
// the shoulder.
v1::Rig SwordRig() {
  v1::Rig rig = TestRig();
  AddClip(rig, "slash", 0.3);
  AddRotations(rig, "arm", {0.05, 0.1, 0.15}, {{}, Turn(kY, 90), Turn(kY, 180)});
  return rig;
}

// $0 is the damage window, and $1 the montage's blend times.
constexpr char kSwordsman[] =
    R"({output: slot, nodes: [{id: n, clip: {name: rest}}, {id: slot, slot: {source: n}}],
    clips: {name: slash, notifies: {name: damage, $0}}, montages: {name: slash, slot: slot, clip: slash, $1},
    sockets: {name: blade, bone: hand, tip: [1, 0, 0], radius: 0.01},
    hitboxes: {name: head, bone: head, sphere: {center: [0, -0.25, 0], radius: 0.03}}})";

struct Touch {
  uint64_t character;
  double seconds;
};

// The first touch on each of three small targets: at 45 and 135 degrees, near the tip, and just out
// of reach.
std::vector<Touch> Slash(int rate, const std::string& window, const std::string& blends) {
  Stage stage(Fill(kSwordsman, {window, blends}), SwordRig());
  stage.Step(
      0,
      R"({spawn: {}}, {character: 2, spawn: {}}, {character: 3, spawn: {}}, {character: 4, spawn: {}},
      {character: 2, move: {position: [1.27, 0, -1.02]}}, {character: 3, move: {position: [-0.77, 0, -1.02]}},
      {character: 4, move: {position: [0.25, 0, -1.56]}})");
  stage.Step(1.0 / rate, "{play_montage: {name: slash}}");
  stage.Steps(rate / 4, 1.0 / rate);
  std::vector<Touch> touches;
  const v1::QueryResult result =
      stage.Ask("{melee_sweep: {character: 1, socket: blade, from_tick: 1, window: damage}}");
  for (const v1::Hit& hit : result.melee_sweep().hits())
    touches.push_back({hit.character(), (hit.tick() - 1) / rate});
  return touches;
}

TEST(MeleeSweep, AFastSwingHitsTheSameTargetsAtTheSameTimeAt20And128Hz) {
  for (const char* blends : {"", "blend_in: 0.05, blend_out: 0.1"}) {
    for (const int rate : {20, 128}) {
      const std::vector<Touch> touches = Slash(rate, "time: 0.04, duration: 0.12", blends);
      ASSERT_EQ(touches.size(), 2) << rate << " Hz";
      EXPECT_EQ(touches[0].character, 2);
      EXPECT_THAT(touches[0].seconds, IsAbout(0.0741, 2e-4));
      EXPECT_EQ(touches[1].character, 3);
      EXPECT_THAT(touches[1].seconds, IsAbout(0.1241, 2e-4));
    }
  }
}

TEST(MeleeSweep, CountsOnlyThePartOfATickInWhichTheWindowIsOpen) {
  for (const int rate : {20, 128}) {
    const std::vector<Touch> late = Slash(rate, "time: 0.08, duration: 0.1", "");
    ASSERT_EQ(late.size(), 1);
    EXPECT_EQ(late[0].character, 3);
    EXPECT_THAT(Slash(rate, "time: 0.08, duration: 0.04", ""), IsEmpty());
  }
}

TEST(MeleeSweep, OneCallsSweepsShareABudget) {
  Stage stage(Fill(kSwordsman, {"time: 0", ""}), SwordRig());
  stage.Step(0);
  stage.Step(0);
  auto request = FromYaml<v1::StepRequest>("{dt: 60}");
  for (int i = 0; i < 9; ++i)
    *request.add_queries() = FromYaml<v1::Query>("{melee_sweep: {character: 1, socket: blade}}");
  const v1::StepResponse reply = stage.Send(request).value();
  EXPECT_TRUE(reply.results(7).has_melee_sweep());
  EXPECT_EQ(reply.results(8).error().reason(), "TOO_MANY_SWEEPS");
}

TEST(MeleeSweep, CanSetTargetsBackToWhereTheAttackerSawThem) {
  Stage stage(Fill(kSwordsman, {"time: 0, duration: 0.3", ""}), SwordRig());
  stage.Step(
      0.1,
      "{spawn: {}}, {character: 2, spawn: {}}, {character: 2, move: {position: [1.27, 0, -1.02]}}");
  stage.Step(0.1);
  stage.Step(0.1, "{character: 2, move: {position: [9, 0, 9], teleport: true}}");
  stage.Step(0.1, "{play_montage: {name: slash}}");
  EXPECT_THAT(stage.Ask("{melee_sweep: {character: 1, socket: blade}}").melee_sweep().hits(),
              IsEmpty());
  const v1::Hits hits =
      stage.Ask("{melee_sweep: {character: 1, socket: blade, rewind_ticks: 2}}").melee_sweep();
  ASSERT_EQ(hits.hits_size(), 1);
  EXPECT_THAT(hits.hits(0).distance(), IsAbout(0.94, 0.01));
  EXPECT_EQ(
      stage.Ask("{melee_sweep: {character: 1, socket: blade, rewind_ticks: 9}}").error().code(),
      "OUT_OF_RANGE");
  EXPECT_EQ(stage.Ask("{melee_sweep: {character: 7, socket: blade}}").error().code(), "NOT_FOUND");
}

}  // namespace
}  // namespace posewire::test
