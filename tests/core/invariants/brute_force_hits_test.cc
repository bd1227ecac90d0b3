// Hit queries skip characters by a bound. A search that poses everyone must find nothing more.
#include <cstring>
#include <map>

#include "core/base/messages.h"
#include "core/runtime/geometry/shape.h"
#include "tests/support/random_match.h"

namespace posewire::test {
namespace {

struct WorldHitbox {
  uint64_t character = 0;
  PlacedShape placed;
};

std::vector<WorldHitbox> PoseEveryone(Stage& stage, double tick) {
  const v1::QueryResult result = stage.Ask("{hitboxes: {tick: " + NumberText(tick) + "}}");
  std::vector<WorldHitbox> hitboxes;
  for (const v1::HitboxShape& box : result.hitboxes().shapes()) {
    Shape shape{Shape::Kind::kSphere, {}, box.sphere().radius()};
    if (box.has_capsule()) {
      shape = {Shape::Kind::kCapsule, ToVec3(box.capsule().half_segment()), box.capsule().radius()};
    } else if (box.has_box()) {
      shape = {Shape::Kind::kBox, ToVec3(box.box().half_extents()), 0};
    }
    hitboxes.push_back({box.character(),
                        {shape,
                         {ToVec3(box.axes(0)), ToVec3(box.axes(1)), ToVec3(box.axes(2)),
                          ToVec3(box.position())}}});
  }
  return hitboxes;
}

// Each character's nearest hit, with every shape grown by a share of its size.
template <typename Test>
std::map<uint64_t, double> Search(const std::vector<WorldHitbox>& hitboxes, double growth,
                                  const Test& test) {
  std::map<uint64_t, double> nearest;
  for (auto [character, placed] : hitboxes) {
    placed.shape.extent = placed.shape.extent * (1 + growth);
    placed.shape.radius *= 1 + growth;
    const std::optional<Contact> contact = test(placed);
    if (!contact) continue;
    double& distance = nearest.try_emplace(character, contact->distance).first->second;
    distance = std::min(distance, contact->distance);
  }
  return nearest;
}

// The hits must lie between those on slightly grown shapes and those on slightly shrunk ones.
template <typename Test>
void ExpectSameHits(const v1::Hits& hits, const std::vector<WorldHitbox>& hitboxes,
                    const Test& test) {
  const std::map<uint64_t, double> possible = Search(hitboxes, 1e-3, test);
  std::map<uint64_t, double> certain = Search(hitboxes, -1e-3, test);
  double previous = 0;
  for (const v1::Hit& hit : hits.hits()) {
    ASSERT_TRUE(possible.contains(hit.character())) << hit.ShortDebugString();
    EXPECT_GE(hit.distance(), possible.at(hit.character()) - 1e-5);
    if (const auto found = certain.extract(hit.character())) {
      EXPECT_LE(hit.distance(), found.mapped() + 1e-5);
    }
    EXPECT_GE(hit.distance(), previous);
    previous = hit.distance();
  }
  EXPECT_THAT(certain, testing::IsEmpty()) << "were missed";
}

std::string PointText(const Vec3& v) {
  return Fill("[$0, $1, $2]", {NumberText(v.x), NumberText(v.y), NumberText(v.z)});
}

class BruteForceHits : public testing::TestWithParam<std::string> {};

TEST_P(BruteForceHits, AgreeAtAnyTickOrFraction) {
  const int kind = v1::Node::descriptor()->FindFieldByName(GetParam())->number();
  int hits = 0;
  for (int seed = kind * 10; seed < kind * 10 + 3 && !HasFailure(); ++seed) {
    RandomMatch match(seed, GetParam());
    SCOPED_TRACE(match.Describe());
    RandomText& random = match.random();
    Stage stage = match.NewStage();
    for (const v1::StepRequest& step : match.steps()) {
      const double tick = static_cast<double>(Play(stage, step).tick()) - random.Pick({0.0, 0.25});
      const std::vector<WorldHitbox> hitboxes = PoseEveryone(stage, tick);
      for (int i = 0; i < 4 && !hitboxes.empty() && !HasFailure(); ++i) {
        // Short queries at the rim of a hitbox are those that a bound too small would turn away.
        const PlacedShape target = random.Pick(hitboxes).placed;
        const Vec3 rim =
            TransformPoint(target.transform, random.Direction() * BoundingRadius(target.shape));
        const auto queries = FromYaml<v1::StepRequest>(Fill(
            R"(queries:
              - raycast: {tick: $0, origin: $1, direction: $2, max_distance: 0.3}
              - sphere_sweep: {tick: $0, origin: $1, direction: $2, radius: 0.05}
              - overlap: {tick: $0, center: $1, radius: 0.1})",
            {NumberText(tick), PointText(rim), random.Point(1)}));
        SCOPED_TRACE(queries.ShortDebugString());
        const Vec3 origin = ToVec3(queries.queries(0).raycast().origin());
        const Vec3 direction = NormalizedOr(ToVec3(queries.queries(0).raycast().direction()), kX);
        const v1::Hits ray_hits = stage.Ask(queries.queries(0)).raycast();
        hits += ray_hits.hits_size();
        ExpectSameHits(ray_hits, hitboxes,
                       [&](const PlacedShape& s) { return Raycast(s, origin, direction, 0.3); });
        ExpectSameHits(
            stage.Ask(queries.queries(1)).sphere_sweep(), hitboxes,
            [&](const PlacedShape& s) { return SweepSphere(s, origin, direction, 0.05, 1e9); });
        ExpectSameHits(stage.Ask(queries.queries(2)).overlap(), hitboxes,
                       [&](const PlacedShape& s) { return OverlapSphere(s, origin, 0.1); });
      }
    }
  }
  EXPECT_GT(hits, 50);
}

// Enough queries of each tick for it to get a tree, in a crowd that walks, teleports, comes and
// goes and is rolled back, with more hitboxes than one block holds.
TEST(BruteForceHitsInACrowd, AgreeWhateverWasAskedBefore) {
  constexpr int kCrowd = 90;
  RandomText random(5);
  std::string hitboxes;
  for (int i = 0; i < 19; ++i) {
    const std::string shape =
        i % 2 == 0
            ? Fill("box: {center: $0, half_extents: [0.05, 0.3, 0.1], rotation: $1}",
                   {random.Point(0.3), "[0.5, 0.1, 0.7, 0.5]"})
            : Fill("capsule: {a: $0, b: $1, radius: 0.05}", {random.Point(0.3), random.Point(0.3)});
    hitboxes += Fill("{name: h$0, bone: $1, $2},",
                     {std::to_string(i), i % 3 == 0 ? "hand" : "spine", shape});
  }
  Stage stage("{output: n, nodes: {id: n, clip: {name: wave}}, hitboxes: [" + hitboxes + "]}",
              TestRig(), "{rollback: true}");
  int hits = 0;
  for (int round = 0; round < 9 && !HasFailure(); ++round) {
    std::string commands;
    for (int id = 0; id < kCrowd; ++id) {
      const auto add = [&](const std::string& command) {
        commands += Fill("{character: $0, $1},", {std::to_string(id), command});
      };
      add(random.Chance(0.05) ? "despawn: {}" : "spawn: {}");
      const Vec3 home{4.0 * (id % 10), 0, 0.4 * id};
      const double stride = random.Chance(0.1) ? 30 : 1;
      add(Fill("move: {position: $0, teleport: $1}", {PointText(home + random.Direction() * stride),
                                                      random.Chance(0.1) ? "true" : "false"}));
    }
    auto step = FromYaml<v1::StepRequest>("{dt: 0.05, commands: [" + commands + "]}");
    if (round % 3 == 2) step.set_rollback_to(stage.session().tick() - 1);
    ASSERT_TRUE(stage.Send(step).ok());
    for (const double back : {0.0, 0.7, 0.2}) {
      const double tick = static_cast<double>(stage.session().tick()) - back;
      const std::vector<WorldHitbox> everyone = PoseEveryone(stage, tick);
      for (int i = 0; i < 12 && !everyone.empty(); ++i) {
        const Vec3 mark = random.Pick(everyone).placed.transform.position;
        const auto query = FromYaml<v1::Query>(
            Fill("raycast: {tick: $0, origin: $1, direction: [1, 0, 0], max_distance: 6}",
                 {NumberText(tick), PointText(mark - kX * 5 + random.Direction() * 0.1)}));
        const v1::Hits found = stage.Ask(query).raycast();
        hits += found.hits_size();
        ExpectSameHits(found, everyone, [&](const PlacedShape& shape) {
          return Raycast(shape, ToVec3(query.raycast().origin()), kX, 6);
        });
      }
    }
  }
  EXPECT_GT(hits, 200);
}

TEST(HitboxPoses, AreSharedOnlyByQueriesOfTheSameFrames) {
  Stage stage(R"({output: n, nodes: {id: n, clip: {name: wave}},
      hitboxes: {name: hand, bone: hand, sphere: {radius: 0.1}}})",
              TestRig(), "{rollback: true}");
  const auto expect_fresh = [&](const std::string& tick) {
    const std::string query = "{hitboxes: {tick: " + tick + "}}";
    const std::string after_another = stage.Ask(query).DebugString();
    stage.Ask("{pose: {character: 1}}");
    EXPECT_EQ(after_another, stage.Ask(query).DebugString()) << tick;
  };
  stage.Step(0.2);
  stage.Step(0.2, "{move: {position: [1, 0, 0], rotation: [0, 0.6, 0, 0.8]}}");
  for (const char* tick : {"1", "1.25", "1.75", "2", "1.5"}) expect_fresh(tick);
  ASSERT_TRUE(stage.Send(FromYaml<v1::StepRequest>("{rollback_to: 1, dt: 0.5}")).ok());
  expect_fresh("1.5");
}

// The socket `blade` of a character, from its bone's matrix.
Segment BladeOf(Stage& stage, uint64_t character) {
  const v1::QueryResult result = stage.Ask(
      Fill("{packed_poses: {characters: $0, bones: b4, space: world, encoding: matrices}}",
           {std::to_string(character)}));
  float m[12];
  std::memcpy(m, result.packed_poses().batches().at(0).data().data(), sizeof m);
  const Vec3 y{m[3], m[4], m[5]};
  const Vec3 position{m[9], m[10], m[11]};
  return {position + y * 0.1, position + y * 0.8};
}

double ScaleOf(Stage& stage, uint64_t character) {
  const std::string first = stage.Inspect(character).recipe(0);
  return first.find("scale the character") == std::string::npos
             ? 1
             : std::stod(first.substr(first.rfind(' ')));
}

TEST_P(BruteForceHits, AMeleeSweepOfOneMomentHitsWhomeverTheBladeTouches) {
  const int kind = v1::Node::descriptor()->FindFieldByName(GetParam())->number();
  size_t hits = 0;
  for (int seed = kind * 10; seed < kind * 10 + 5; ++seed) {
    RandomMatch match(seed, GetParam());
    SCOPED_TRACE(match.Describe());
    Stage stage = match.NewStage();
    for (const v1::StepRequest& step : match.steps()) {
      const auto tick = static_cast<double>(Play(stage, step).tick());
      for (const uint64_t attacker : stage.session().character_ids()) {
        std::vector<WorldHitbox> others = PoseEveryone(stage, tick);
        std::erase_if(others, [&](const WorldHitbox& box) { return box.character == attacker; });
        const Segment blade = BladeOf(stage, attacker);
        const double radius = 0.03 * ScaleOf(stage, attacker);
        const auto touch = [&](const PlacedShape& shape) {
          return SweepSegment(shape, blade, blade, radius) ? std::optional(Contact{})
                                                           : std::nullopt;
        };
        v1::Hits found =
            stage
                .Ask(Fill("{melee_sweep: {character: $0, socket: blade, from_tick: $1}}",
                          {std::to_string(attacker), NumberText(tick)}))
                .melee_sweep();
        for (v1::Hit& hit : *found.mutable_hits()) hit.clear_distance();  // It is along the blade.
        hits += found.hits_size();
        ExpectSameHits(found, others, touch);
        ASSERT_FALSE(HasFailure()) << "character " << attacker << " at tick " << tick;
      }
    }
  }
  EXPECT_GT(hits, 0);
}

INSTANTIATE_TEST_SUITE_P(EveryNodeKind, BruteForceHits, testing::ValuesIn(NodeKinds()),
                         [](const auto& kind) { return kind.param; });

}  // namespace
}  // namespace posewire::test
