#include "client/load/script.h"

#include <set>
#include <vector>

#include "client/load/demo_asset.h"
#include "client/load/scripted_session.h"
#include "core/base/messages.h"
#include "tests/support_server/match.h"

namespace posewire::load {
namespace {

using test::Must;

const ImportedRig& DemoCharacter() {
  static const ImportedRig asset = Must(ImportDemoCharacter());
  return asset;
}

// The share of a match's rays that hit in 100 ticks.
double HitShare(double rate, const ImportedRig& asset = DemoCharacter()) {
  const Script script = Must(Script::Match(asset, 10, rate));
  const std::unique_ptr<Client> client = NewInProcessClient();
  Content content(script, *client);
  ScriptedSession session(content, *client);
  Must(session.Open());
  int hits = 0;
  for (int tick = 0; tick < 100; ++tick) {
    session.Prepare();
    Must(session.Step());
    hits += CountHits(session.reply());
  }
  return hits / 1000.0;
}

// Where the script moves each player at a tick.
std::vector<Vec3> PlacesAt(const Script& script, uint64_t tick) {
  v1::StepRequest request = script.Tick();
  script.Vary(tick, request);
  std::vector<Vec3> places;
  for (const v1::Command& command : request.commands()) {
    if (command.has_move()) places.push_back(ToVec3(command.move().position()));
  }
  return places;
}

TEST(Script, AboutHalfOfAMatchsRaysHit) { EXPECT_NEAR(HitShare(128), 0.6, 0.3); }

TEST(Script, RaysFindABodyWhoseClipsStandFarFromItsRestPose) {
  ImportedRig asset = DemoCharacter();
  for (v1::Clip& clip : *asset.rig.mutable_clips()) {
    for (v1::Track& track : *clip.mutable_tracks()) {
      if (track.property() != v1::PROPERTY_POSITION) continue;
      auto& values = *track.mutable_keys()->mutable_values();
      for (int y = 1; y < values.size(); y += 3) values[y] += 5;
    }
  }
  EXPECT_GT(HitShare(128, asset), 0.1);
}

TEST(Script, RaysAreAimedAtWhereTheTargetsWere) {
  const Script script = Must(Script::Match(DemoCharacter(), 2, 128));
  v1::StepRequest request = script.Tick();
  double metres_ahead = 0;
  constexpr int kShots = 1000;
  for (uint64_t tick = 100; tick < 100 + kShots; ++tick) {
    script.Vary(tick, request);
    const v1::RaycastQuery& ray = request.queries(0).raycast();
    const auto whole = static_cast<uint64_t>(ray.tick());
    const Vec3 from = PlacesAt(script, whole)[1];
    const Vec3 to = PlacesAt(script, whole + 1)[1];
    const Vec3 mark = PlacesAt(script, tick)[0] + ToVec3(ray.direction());
    metres_ahead += Dot(mark - Lerp(from, to, ray.tick() - whole), NormalizedOr(to - from, {}));
  }
  // The shortest lag is worth over 4 cm.
  EXPECT_NEAR(metres_ahead / kShots, 0, 0.02);
}

TEST(Script, RewindsStayInTheHistoryAtAnyRate) {
  for (const double rate : {1.0, 7.5, 1000.0}) EXPECT_GT(HitShare(rate), 0.1);
}

TEST(Script, EveryPlayerHasALagOfItsOwn) {
  const Script script = Must(Script::Match(DemoCharacter(), 10, 100));
  v1::StepRequest request = script.Tick();
  script.Vary(500, request);
  std::set<double> ticks;
  for (const v1::Query& query : request.queries()) ticks.insert(query.raycast().tick());
  EXPECT_THAT(ticks, testing::SizeIs(10));
  EXPECT_THAT(ticks, testing::Each(testing::AllOf(testing::Ge(485), testing::Le(498))));
}

TEST(Script, ACrowdGetsEveryPoseInItsEncoding) {
  const v1::Rig& rig = DemoCharacter().rig;
  const Script script = Must(Script::Crowd(rig, 7, 30, v1::ENCODING_QUANTIZED));
  const std::unique_ptr<Client> client = NewInProcessClient();
  Content content(script, *client);
  ScriptedSession session(content, *client);
  Must(session.Open());
  session.Prepare();
  Must(session.Step());
  EXPECT_EQ(session.reply().results(0).packed_poses().batches(0).data().size(),
            7 * rig.bones_size() * 12);
}

TEST(Script, ACrowdSpreadOverThreadsGivesTheSameReplies) {
  const Script script = Must(Script::Crowd(DemoCharacter().rig, 500, 30));
  const auto play = [&](int threads) {
    const std::unique_ptr<Client> client = NewInProcessClient({.step_threads = threads});
    Content content(script, *client);
    ScriptedSession session(content, *client);
    Must(session.Open());
    std::string replies;
    for (int tick = 0; tick < 5; ++tick) {
      session.Prepare();
      Must(session.Step());
      replies += session.reply().SerializeAsString();
    }
    return replies;
  };
  EXPECT_TRUE(play(3) == play(1));
}

TEST(Script, AMatchNeedsSomeoneToShootAt) {
  EXPECT_THAT(test::Outcome(Script::Match(DemoCharacter(), 1, 60)),
              testing::HasSubstr("at least 2 characters"));
}

}  // namespace
}  // namespace posewire::load
