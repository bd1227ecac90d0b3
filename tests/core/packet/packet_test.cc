#include "tests/core/packet/fighter.h"
#include "tests/support/replica_client.h"

namespace posewire::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Packets : public testing::Test {
 protected:
  Packets() {
    server.Step(0.05,
                "{character: 1, spawn: {}}, {character: 2, spawn: {}}, {character: 2, set: {go: "
                "true}}, {character: 2, move: {position: [1, 0, 2]}}");
  }

  Replica::Applied Send(const std::string& fields) {
    return client.Apply(PacketOf(server, fields));
  }

  v1::QueryResult PoseOnClient(int character, double tick) {
    return client.Ask(PoseQuery(character, tick));
  }

  void ExpectSamePose(int character, double tick) {
    const v1::QueryResult expected = server.Ask(PoseQuery(character, tick));
    ASSERT_TRUE(expected.has_pose());
    EXPECT_EQ(PoseOnClient(character, tick).DebugString(), expected.DebugString()) << tick;
  }

  Strings Delivered() {
    Strings names;
    const EventLog& events = client.replica().events();
    for (size_t i = 0; i < events.size(); ++i) names.emplace_back(events[i].name);
    return names;
  }

  static v1::Query PoseQuery(int character, double tick) {
    return FromYaml<v1::Query>(Fill("{pose: {character: $0, tick: $1, space: world}}",
                                    {std::to_string(character), std::to_string(tick)}));
  }

  Stage server{kFighter, TestRig(), "{rollback: true}"};
  ReplicaClient client{server, 1};
};

TEST_F(Packets, AnEmptyListIsNoOne) {
  EXPECT_THAT(PoseOnClient(1, 1).error().message(), HasSubstr("no pose packet has arrived"));
  EXPECT_TRUE(Send("").complete);
  EXPECT_THAT(client.replica().history().newest().character_frames, IsEmpty());
  EXPECT_EQ(server.Ask("{pose_packet: {everyone: true, characters: 1}}").error().field(),
            "queries[0].pose_packet.everyone");
}

TEST_F(Packets, NothingTellsOfACharacterOutsideTheSet) {
  Stage alone(kFighter, TestRig(), "{rollback: true}");
  alone.Step(0.05);
  alone.Step(0.2, "{play_montage: {name: hit}}");
  server.Step(0.2, "{play_montage: {name: hit}}, {character: 2, play_montage: {name: hit}}");
  for (const std::string more : {"", "baseline_tick: 1", "baseline_tick: 0, every_tick: true"}) {
    const std::string fields = "characters: 1, events: true, " + more;
    EXPECT_EQ(PacketOf(server, fields), PacketOf(alone, fields));
  }
}

TEST_F(Packets, ABaselineMakesThemSmallerUntilHistoryDropsIt) {
  Send("everyone: true");
  server.Steps(2, 0.05);
  EXPECT_LT(PacketOf(server, "everyone: true, baseline_tick: 1").size(),
            PacketOf(server, "everyone: true").size() / 2);
  server.Steps(30, 0.05);
  EXPECT_EQ(PacketOf(server, "everyone: true, baseline_tick: 1"),
            PacketOf(server, "everyone: true"));
}

TEST_F(Packets, ATickThatNeverArrivedIsRefusedAndNotGuessed) {
  Send("everyone: true");
  server.Steps(3, 0.05);
  Send("everyone: true, baseline_tick: 1");
  ExpectSamePose(2, 4);
  for (const double tick : {1.5, 2.0, 3.5}) {
    EXPECT_EQ(PoseOnClient(2, tick).error().reason(), "TICK_OUTSIDE_HISTORY");
  }
  EXPECT_THAT(client
                  .Ask(FromYaml<v1::Query>(
                      "{melee_sweep: {character: 1, socket: blade, from_tick: 1, to_tick: 4}}"))
                  .error()
                  .message(),
              HasSubstr("has brought tick 2"));
  Send("everyone: true, baseline_tick: 1, every_tick: true");
  for (const double tick : {1.5, 2.0, 3.5}) ExpectSamePose(2, tick);
}

TEST_F(Packets, ANewCharacterThatIsNotDeclaredCostsOnlyItself) {
  Send("characters: 1");
  server.Steps(1, 0.05);
  EXPECT_FALSE(Send("characters: [1, 2], baseline_tick: 1").complete);
  ExpectSamePose(1, 2);
  EXPECT_EQ(PoseOnClient(2, 2).error().reason(), "CHARACTER_NOT_FOUND");
  EXPECT_EQ(client.replica().baseline_tick(), std::nullopt);

  EXPECT_TRUE(Send("characters: [1, 2], baseline_tick: 1, new_characters: 2").complete);
  ExpectSamePose(2, 2);
  EXPECT_EQ(client.replica().baseline_tick(), 2);
}

TEST_F(Packets, ALatePacketCannotUndoARollback) {
  Send("everyone: true");
  server.Steps(2, 0.05);
  Send("everyone: true, baseline_tick: 1, every_tick: true");
  const std::string late = PacketOf(server, "everyone: true");
  ASSERT_TRUE(
      server
          .Send("{dt: 0.05, rollback_to: 1, commands: {character: 1, move: {position: [5, 0, 0]}}}")
          .ok());
  EXPECT_TRUE(Send("everyone: true, baseline_tick: 3").complete);
  client.Apply(late);
  EXPECT_EQ(client.replica().history().newest().tick, 2);
  ExpectSamePose(1, 1.5);
}

TEST_F(Packets, AReplicaFollowsASessionThatWasRestored) {
  const storage::v1::SessionState early = server.session().Save();
  server.Steps(100, 0.05);
  Send("everyone: true");
  server = server.Restore(early).value();
  Send("everyone: true, baseline_tick: 101");
  EXPECT_EQ(client.replica().baseline_tick(), 1);
  ExpectSamePose(2, 1);
}

TEST_F(Packets, ABaselineOfAnotherSessionIsNoticed) {
  Stage other(kFighter);
  other.Step(0.05, "{move: {position: [3, 0, 0]}}");
  client.Apply(PacketOf(other, "characters: 1"));
  server.Steps(1, 0.05);
  EXPECT_FALSE(Send("characters: 1, baseline_tick: 1").complete);
  EXPECT_EQ(client.replica().history().newest().tick, 1);
  EXPECT_EQ(client.replica().baseline_tick(), std::nullopt);
}

TEST_F(Packets, EventsComeOnceAndAGapInThemIsTold) {
  Send("characters: 1, events: true");
  EXPECT_THAT(Delivered(), ElementsAre("idle"));
  server.Step(0.2, "{play_montage: {name: hit}}");
  for (const Strings& expected : {Strings{"swing"}, Strings{}}) {
    EXPECT_FALSE(Send("characters: 1, events: true, baseline_tick: 0").missed_events);
    EXPECT_EQ(Delivered(), expected);
  }
  server.Steps(2, 0.05);
  EXPECT_TRUE(Send("characters: 1, events: true").missed_events);
}

TEST_F(Packets, EventsPastAFramesLimitAreTold) {
  server.Step(60, "{character: 2, set: {speed: 9}}");
  ASSERT_GT(server.reply().events_size(), EventLog::kMaxPerCharacter);
  EXPECT_TRUE(Send("characters: 2, events: true").missed_events);
  EXPECT_EQ(Delivered().size(), EventLog::kMaxPerCharacter);
}

TEST_F(Packets, ACaptureTravelsAsItsRecipesUntilThoseGrowLong) {
  const auto origin_steps = [this] {
    size_t fewest = SIZE_MAX;
    const Frame& frame = client.replica().history().newest();
    const Recipe recipe = frame.RecipeOf(*frame.Find(1));
    for (const Op& op : recipe.ops) {
      if (op.form().subject != OpSubject::kCapture) continue;
      fewest = std::min(fewest, recipe.captures[op.subject()]->origin.size());
    }
    return fewest;
  };
  for (int turn = 0; turn < 10; ++turn) {
    server.Step(0.05, turn % 2 == 0 ? "{set: {go: true}}" : "{set: {go: false}}");
    server = server.Restore(server.session().Save()).value();
    Send("characters: 1");
    ExpectSamePose(1, turn + 2);
    if (turn < 3) {
      EXPECT_EQ(origin_steps(), 3 * turn + 1);
    }
  }
  EXPECT_EQ(origin_steps(), 0);
}

TEST_F(Packets, OneThatIsDamagedOrCutOffChangesNothing) {
  const std::string packet = PacketOf(server, "everyone: true, events: true");
  for (size_t i = 0; i < packet.size(); ++i) {
    std::string damaged = packet;
    damaged[i] ^= 0x10;
    for (const std::string& bytes : {damaged, packet.substr(0, i)}) {
      const auto applied = client.replica().Apply(bytes);
      ASSERT_FALSE(applied.ok());
      EXPECT_EQ(applied.error().reason, Reason::kInvalidPacket);
    }
  }
  EXPECT_FALSE(client.replica().Apply(StateOf(server, 1)).ok());
  EXPECT_TRUE(client.replica().history().newest().missing);
}

TEST_F(Packets, AMissingBundleIsNamedAsTheCause) {
  const auto applied = Replica(kSecond).Apply(PacketOf(server, "everyone: true"));
  ASSERT_FALSE(applied.ok());
  EXPECT_EQ(applied.error().reason, Reason::kGraphNotFound);
}

TEST_F(Packets, AReplicaKeepsOnlyItsWindow) {
  const std::string first = PacketOf(server, "everyone: true");
  for (int i = 0; i < 50; ++i) {
    server.Steps(1, 0.125);
    Send("everyone: true");
  }
  client.Apply(first);
  EXPECT_EQ(client.replica().history().frames().size(), 9);
}

TEST_F(Packets, AnyIdAndAPastTickWillDo) {
  ASSERT_TRUE(
      server.Send("commands: [{character: 18446744073709551615, spawn: {}}, {spawn: {}}]").ok());
  server.Steps(2, 0.05);
  EXPECT_EQ(Send("everyone: true, tick: 3").tick, 3);
  EXPECT_NE(client.replica().history().newest().Find(UINT64_MAX), nullptr);
  ExpectSamePose(0, 3);
  EXPECT_EQ(server.Ask("{pose_packet: {tick: 2.5}}").error().code(), "INVALID_ARGUMENT");
}

}  // namespace
}  // namespace posewire::test
