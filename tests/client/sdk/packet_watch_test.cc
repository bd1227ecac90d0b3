#include "core/messages/session/session_view.h"
#include "core/runtime/bundle/bundle.h"
#include "core/runtime/packet/replica.h"
#include "tests/client/sdk/either_client.h"

namespace posewire::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

// A thin client with a replica.
class PacketWatcher {
 public:
  PacketWatcher(Client& client, const v1::WatchRequest& request) : stream_(client.Watch(request)) {}

  // Reads until a message of that tick, and gives it.
  v1::WatchResponse ReadTo(uint64_t tick) {
    v1::WatchResponse update;
    do {
      if (!Must(stream_->Next(&update))) throw std::runtime_error("the watch has ended");
      for (const v1::GraphBundle& bundle : update.bundles()) {
        replica.AddGraph(*LoadBundle(bundle.data()));
        ++bundles;
      }
      if (update.has_rewound_to() && update.rewound_to() == 0) replica.Clear();
      const Result<Replica::Applied> applied = replica.Apply(update.pose_packet());
      EXPECT_TRUE(applied.ok() && applied->complete && !applied->missed_events);
      events += replica.events().size();
    } while (update.tick() != tick);
    return update;
  }

  v1::QueryResult Ask(const v1::Query& query) const {
    return Must(SessionView(replica.history(), {replica.graphs()[0]}).Ask(query));
  }

  Replica replica{60 * kSecond};
  size_t bundles = 0;
  size_t events = 0;

 private:
  std::unique_ptr<WatchStream> stream_;
};

class PacketWatchTest : public EitherClient {
 protected:
  Match NewMatch() {
    Match match = Match::Create(client(), "match", "options: {history: 60}");
    match.Step(Walkers(1, 3));
    return match;
  }

  void ExpectSamePose(const PacketWatcher& watcher, int character, double tick) {
    v1::QueryRequest request = Yaml("{session: match, queries: {pose: {space: world}}}");
    request.mutable_queries(0)->mutable_pose()->set_character(character);
    request.mutable_queries(0)->mutable_pose()->set_tick(tick);
    const v1::QueryResult expected = Must(client().Query(request)).results(0);
    ASSERT_TRUE(expected.has_pose());
    EXPECT_EQ(watcher.Ask(request.queries(0)).DebugString(), expected.DebugString());
  }
};
POSEWIRE_TEST_EITHER_CLIENT(PacketWatchTest);

TEST_P(PacketWatchTest, ASlowReaderStillGetsEveryTickAndEventAndOneBundle) {
  Match match = NewMatch();
  PacketWatcher watcher(client(), match.With("packets: {everyone: true}"));
  EXPECT_EQ(watcher.ReadTo(1).bundles(0).data(),
            Must(client().GetGraph(Yaml("{graph: walker, want_bundle: true}"))).bundle());
  size_t events = watcher.events;
  for (int i = 0; i < 40; ++i) events += match.Step().events_size();
  EXPECT_EQ(watcher.ReadTo(41).poses_size(), 0);
  for (const double tick : {1.0, 7.25, 40.5}) ExpectSamePose(watcher, 3, tick);
  EXPECT_GT(events, 5);
  EXPECT_EQ(watcher.events, events);
  EXPECT_EQ(watcher.bundles, 1);
}

TEST_P(PacketWatchTest, ItIsOfNoOneUntilItIsChanged) {
  Match match = NewMatch();
  PacketWatcher watcher(client(), match.With("packets: {}"));
  const v1::WatchResponse first = watcher.ReadTo(1);
  EXPECT_EQ(first.entered_size() + first.bundles_size(), 0);

  const auto change = [&](const std::string& whom) {
    Must(client().ChangeWatch(match.With("watch: " + first.watch() + ", " + whom)));
    return watcher.ReadTo(Must(client().GetSession(match.With())).tick());
  };
  EXPECT_THAT(change("characters: [1, 2]").entered(), ElementsAre(1, 2));
  match.Steps(2);
  watcher.ReadTo(3);
  const v1::WatchResponse changed = change("characters: [2, 3]");
  EXPECT_THAT(changed.entered(), ElementsAre(3));
  EXPECT_THAT(changed.left(), ElementsAre(1));
  EXPECT_THAT(changed.change().characters(), ElementsAre(2, 3));
  match.Steps(2);
  watcher.ReadTo(5);
  ExpectSamePose(watcher, 3, 3.5);
  EXPECT_EQ(watcher.Ask(Yaml("{pose: {character: 1}}")).error().reason(), "CHARACTER_NOT_FOUND");
  EXPECT_THAT(Outcome(client().ChangeWatch(match.With("watch: another"))),
              StartsWith("NOT_FOUND WATCH_NOT_FOUND"));
}

TEST_P(PacketWatchTest, AWatchOfPosesCanBeChangedToo) {
  Match match = NewMatch();
  const auto watch = client().Watch(match.With("characters: 1"));
  v1::WatchResponse update;
  Must(watch->Next(&update));
  const std::string id = "watch: " + update.watch();
  EXPECT_THAT(Outcome(client().ChangeWatch(match.With(id))), StartsWith("INVALID_ARGUMENT"));
  Must(client().ChangeWatch(match.With(id + ", everyone: true")));
  Must(watch->Next(&update));
  EXPECT_THAT(update.poses(0).characters(), ElementsAre(1, 2, 3));
}

TEST_P(PacketWatchTest, ItGoesOnFromAnEarlierWatchWithoutItsBundles) {
  Match match = NewMatch();
  match.Steps(9);
  PacketWatcher watcher(
      client(),
      match.With("characters: 2, packets: {after_tick: 4, known_graphs: " + walker().id() + "}"));
  watcher.replica.AddGraph(
      *LoadBundle(Must(client().GetGraph(Yaml("{graph: walker, want_bundle: true}"))).bundle()));
  watcher.ReadTo(10);
  EXPECT_EQ(watcher.bundles, 0);
  ExpectSamePose(watcher, 2, 5.5);
}

TEST_P(PacketWatchTest, ItFollowsARestore) {
  Match match = NewMatch();
  const std::string snapshot = Must(client().SaveSnapshot(match.With()));
  match.Steps(5);
  PacketWatcher watcher(client(), match.With("packets: {everyone: true}"));
  watcher.ReadTo(6);
  Must(client().RestoreSnapshot(match.With("replace: true"), snapshot));
  watcher.ReadTo(1);
  EXPECT_EQ(watcher.replica.history().newest().tick, 1);
}

}  // namespace
}  // namespace posewire::test
