// Hitboxes that switch, the windows of a hit, a character's scale, and sweeps on a platform.

#include "core/base/messages.h"
#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr char kDefender[] = R"yaml(
  parameters: {name: blocking, bool: false}
  clips: {name: one, notifies: [{name: parry, time: 0.2, duration: 0.2},
                                {name: dodge, time: 0.6, duration: 0.2}]}
  montages: {name: guard, slot: action, clip: one}
  hitboxes:
    - {name: shield, bone: head, when: blocking, sphere: {center: [0, 0, 0.5], radius: 0.1}}
    - {name: head, bone: head, when: "!in_window('dodge')", sphere: {radius: 0.1}}
  nodes: [{id: still, clip: {name: rest}}, {id: action, slot: {source: still}}]
  output: action)yaml";

// The hitbox that a shot at the head meets, and then the windows that were open.
Strings Shot(Stage& stage, const std::string& tick) {
  const v1::QueryResult result =
      stage.Ask("{raycast: {origin: [0, 1.75, 5], direction: [0, 0, -1], tick: " + tick + "}}");
  Strings found;
  for (const v1::Hit& hit : result.raycast().hits()) {
    found.push_back(hit.hitbox());
    found.insert(found.end(), hit.windows().begin(), hit.windows().end());
  }
  return found;
}

TEST(HitboxCondition, HoldsAsOfTheTickAskedAbout) {
  Stage stage(kDefender);
  stage.Step(0.1);
  stage.Step(0.1, "{set: {blocking: true}}");
  stage.Step(0.1, "{set: {blocking: false}}");
  Stage restored = stage.Restore(stage.session().Save()).value();
  for (Stage* each : {&stage, &restored}) {
    for (const char* tick : {"1", "1.9", "3"}) EXPECT_THAT(Shot(*each, tick), ElementsAre("head"));
    for (const char* tick : {"2", "2.9"}) EXPECT_THAT(Shot(*each, tick), ElementsAre("shield"));
  }
}

TEST(HitboxCondition, AHitboxThatIsOffIsListedOnlyOnRequest) {
  Stage stage(kDefender);
  stage.Step(0.1);
  EXPECT_EQ(stage.Ask("{hitboxes: {}}").hitboxes().shapes_size(), 1);
  const v1::HitboxShapes all = stage.Ask("{hitboxes: {include_off: true}}").hitboxes();
  ASSERT_EQ(all.shapes_size(), 2);
  EXPECT_TRUE(all.shapes(0).off());
  EXPECT_FALSE(all.shapes(1).off());
}

TEST(HitWindows, AreThoseOpenAtTheVeryInstant) {
  Stage stage(kDefender, TestRig(), "{history: 2}");
  stage.Step(0.125, "{play_montage: {name: guard}}");
  stage.Steps(6, 0.125);
  EXPECT_THAT(Shot(stage, "1.5"), ElementsAre("head"));
  EXPECT_THAT(Shot(stage, "1.7"), ElementsAre("head", "parry"));
  EXPECT_THAT(Shot(stage, "3"), ElementsAre("head", "parry"));
  EXPECT_THAT(Shot(stage, "3.3"), ElementsAre("head"));
  EXPECT_THAT(Shot(stage, "5"), IsEmpty());
  EXPECT_THAT(Shot(stage, "7"), ElementsAre("head"));
}

constexpr char kWalker[] = R"(
  clips: {name: walk, root_motion: {bone: root}}
  hitboxes: {name: head, bone: head, sphere: {radius: 0.1}}
  sockets: {name: tip, bone: hand, position: [0.25, 0, 0]}
  nodes: [{id: walk, clip: {name: walk}}, $0]
  output: $1)";

TEST(HitWindows, StayOpenWhenTheLeadPassesBetweenSamplesOfOneClip) {
  Stage stage(R"(
    parameters: {name: x, float: 1}
    clips: {name: one, notifies: {name: parry, time: 0.1, duration: 0.8}}
    hitboxes: {name: head, bone: head, sphere: {radius: 5}}
    nodes: {id: n, blend_space: {x: x, samples: [{clip: one}, {clip: one, x: 1, rate: 1.1}]}}
    output: n)");
  stage.Step(0.2);
  stage.Step(0.2, "{set: {x: 0}}");
  EXPECT_THAT(Shot(stage, "1.5"), ElementsAre("head", "parry"));
}

TEST(Scale, GrowsBonesSocketsHitboxesAndRootMotion) {
  Stage stage(Fill(kWalker, {"", "walk"}));
  stage.Step(0.25, "{spawn: {scale: 2, apply_root_motion: true}}, {move: {position: [5, 0, 0]}}");
  stage.Step(0.25);
  EXPECT_THAT(stage.RootMotion().position, IsNear({0, 0, 1}));
  EXPECT_THAT(stage.Model("head").position, IsNear({0, 3.5, 0}));
  EXPECT_THAT(stage.Model("head").scale, IsNear({2, 2, 2}));
  EXPECT_THAT(stage.Local("root").scale, IsNear({2, 2, 2}));
  EXPECT_THAT(stage.Local("head").position, IsNear({0, 0.25, 0}));
  EXPECT_THAT(stage.World("head").position, IsNear({5, 3.5, 2}));
  EXPECT_THAT(stage.World("head", "tick: 1.5").position, IsNear({5, 3.5, 1.5}));
  EXPECT_THAT(ToVec3(stage.Ask("{sockets: {character: 1}}").sockets().sockets(0).position()),
              IsNear({2, 3, 0}));
  const v1::Hits hits =
      stage.Ask("{raycast: {origin: [5, 3.65, -8], direction: [0, 0, 1]}}").raycast();
  ASSERT_EQ(hits.hits_size(), 1);
  EXPECT_THAT(hits.hits(0).distance(), IsAbout(10 - std::sqrt(0.04 - 0.0225)));
}

TEST(Scale, LeavesAControlsTargetInRealMetresAndASnapshotUnscaled) {
  Stage stage(Fill(kWalker, {"{id: ik, two_bone_ik: {input: walk, end_bone: hand, space: world, "
                             "target: [1, 3, 0.5]}}",
                             "ik"}));
  stage.Step(0.1, "{spawn: {scale: 2}}");
  EXPECT_THAT(stage.World("hand").position, IsNear({1, 3, 0.5}));

  stage.AddGraph("still", "{nodes: {id: n, clip: {name: rest}}, output: n}");
  stage.Step(0.01, "{swap_graph: {graph: still, blend_time: 10}}");
  EXPECT_THAT(stage.World("hand").position, IsNear({1, 3, 0.5}));
}

TEST(Scale, IsRefusedOutsideItsRange) {
  Stage stage(Fill(kWalker, {"", "walk"}));
  for (const char* scale : {"0", "-1", "1001"}) {
    EXPECT_THAT(
        std::string(stage.Send(Fill("{commands: {character: 1, spawn: {scale: $0}}}", {scale}))
                        .status()
                        .message()),
        HasSubstr("spawn.scale"));
  }
}

// The attacker, 1, and the victim, 2, ride on the platform, 3.
v1::QueryResult SwingOnAPlatform(double speed, const std::string& more) {
  Stage stage(R"(
    sockets: {name: blade, bone: hand, tip: [0.5, 0, 0], radius: 0.02}
    hitboxes: {name: head, bone: head, sphere: {radius: 0.1}}
    nodes: {id: wave, clip: {name: wave}}
    output: wave)");
  stage.AddGraph("platform", "{nodes: {id: still, clip: {name: rest_pose}}, output: still}");
  stage.Step(0, "{spawn: {}}, {character: 2, spawn: {}}, {character: 3, spawn: {graph: platform}}");
  for (int tick = 1; tick <= 12; ++tick) {
    stage.Step(0.05,
               Fill("{move: {position: [0, 0, $0]}}, {character: 3, move: {position: [0, 0, $0]}},"
                    "{character: 2, move: {position: [0.8, 0.3, $0]}}",
                    {std::to_string(speed * 0.05 * tick)}));
  }
  return stage.Ask("{melee_sweep: {character: 1, socket: blade, from_tick: 7, rewind_ticks: 3, " +
                   more + "}}");
}

TEST(Platform, ASwingHitsAtSpeedJustAsAtRest) {
  const v1::Hits at_rest = SwingOnAPlatform(0, "").melee_sweep();
  ASSERT_EQ(at_rest.hits_size(), 1);
  EXPECT_EQ(SwingOnAPlatform(3, "").melee_sweep().hits_size(), 0);
  const v1::Hits riding = SwingOnAPlatform(3, "platform: 3").melee_sweep();
  ASSERT_EQ(riding.hits_size(), 1);
  EXPECT_THAT(riding.hits(0).tick(), IsAbout(at_rest.hits(0).tick()));
  EXPECT_THAT(riding.hits(0).distance(), IsAbout(at_rest.hits(0).distance()));
}

TEST(Platform, OneThatIsNotThereFailsTheQuery) {
  const v1::Error error = SwingOnAPlatform(3, "platform: 9").error();
  EXPECT_EQ(error.reason(), "CHARACTER_NOT_FOUND");
  EXPECT_THAT(error.field(), HasSubstr("platform"));
}

}  // namespace
}  // namespace posewire::test
