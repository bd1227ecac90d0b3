#include "client/load/script.h"

#include <set>

#include "client/load/demo_asset.h"
#include "client/load/player.h"
#include "tests/support_server/match.h"

namespace posewire::load {
namespace {

using test::Must;

const ImportedRig& DemoCharacter() {
  static const ImportedRig asset = Must(ImportDemoCharacter());
  return asset;
}

// The share of a match's rays that hit in 100 ticks, as scripted or moved to the present.
double HitShare(double rate, bool rewound) {
  const Script script = Must(Script::Match(DemoCharacter(), 10, rate));
  const std::unique_ptr<Client> client = NewInProcessClient();
  Content content(script, *client);
  Player player(content, *client);
  Must(player.Open());
  v1::StepRequest request = player.request();
  v1::StepResponse reply;
  int hits = 0;
  for (uint64_t tick = 2; tick < 102; ++tick) {
    script.Vary(tick, request);
    for (v1::Query& query : *request.mutable_queries()) {
      if (!rewound) query.mutable_raycast()->clear_tick();
    }
    Must(client->Step(request, &reply));
    Must(CheckOutcome(reply));
    hits += CountHits(reply);
  }
  return hits / 1000.0;
}

TEST(Script, AMatchsRaysAreAimedAtWhereTheTargetsWere) {
  const double share = HitShare(128, /*rewound=*/true);
  EXPECT_GT(share, 0.3);
  EXPECT_LT(share, 0.9);
  EXPECT_LT(HitShare(128, /*rewound=*/false), share - 0.05);
}

TEST(Script, RewindsStayInTheHistoryAtAnyRate) {
  for (const double rate : {1.0, 7.5, 1000.0}) EXPECT_GT(HitShare(rate, /*rewound=*/true), 0.1);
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
  const Script script = Must(Script::Crowd(rig, 7, 30, v1::ENCODING_QUANTISED));
  const std::unique_ptr<Client> client = NewInProcessClient();
  Content content(script, *client);
  Player player(content, *client);
  Must(player.Open());
  player.Prepare();
  Must(player.Step());
  EXPECT_EQ(player.reply().results(0).packed_poses().batches(0).data().size(),
            7 * rig.bones_size() * 12);
}

TEST(Script, ACrowdSpreadOverThreadsGivesTheSameReplies) {
  const Script script = Must(Script::Crowd(DemoCharacter().rig, 500, 30));
  const auto play = [&](int threads) {
    const std::unique_ptr<Client> client = NewInProcessClient({.step_threads = threads});
    Content content(script, *client);
    Player player(content, *client);
    Must(player.Open());
    std::string replies;
    for (int tick = 0; tick < 5; ++tick) {
      player.Prepare();
      Must(player.Step());
      replies += player.reply().SerializeAsString();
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
