// Libraries over a store: restarts, replicas and outages. tests/client/sdk has the calls' rules.
#include <csignal>
#include <thread>

#include "server/recovery/library/listing_records.h"
#include "server/recovery/library/stored_library.h"
#include "server/recovery/library/write_back.h"
#include "server/store/open.h"
#include "tests/support_server/match.h"
#include "tests/support_services/services.h"

namespace posewire::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

// One server's store and library.
struct Replica {
  explicit Replica(StoreOptions options) {
    // No test here waits this out.
    options.timeout = std::chrono::minutes(10);
    store = Must(OpenStore(options));
    stored = std::make_unique<StoredLibrary>(*store, Quota());
    Must(stored->StartPrefetching());
    library = &stored->library();
  }

  // Uploads the rig `walker`, and a graph. Returns the graph's id.
  std::string Upload(const std::string& name, const std::string& rate = "1",
                     bool temporary = false) const {
    v1::CreateRigRequest rig = Yaml("{name: walker}");
    *rig.mutable_rig() = WalkerRig();
    Must(library->CreateRig(rig));
    v1::CreateGraphRequest graph = Yaml("{rig: walker}");
    graph.set_name(name);
    graph.set_temporary(temporary);
    *graph.mutable_graph() = WalkerGraph(rate);
    return Must(library->CreateGraph(graph)).id();
  }

  std::string Everything() const {
    return Must(library->ListRigs({})).DebugString() + Must(library->ListGraphs({})).DebugString() +
           Must(library->GetGraph(Yaml("{graph: hero, want_source: true}"))).DebugString();
  }

  std::unique_ptr<Store> store;
  std::unique_ptr<StoredLibrary> stored;
  Library* library;
};

TEST(LibraryOnDisk, IsTheSameAfterARestartDownToWhatIsTemporary) {
  const ScratchDirectory scratch;
  const StoreOptions options = {.location = "sqlite", .data_dir = scratch.path()};
  auto server = std::make_unique<Replica>(options);
  server->Upload("hero");
  const std::string lasting = server->Upload("name/with slash", "2");
  const std::string temporary = server->Upload("trial", "3", /*temporary=*/true);
  const std::string before = server->Everything();

  server.reset();
  server = std::make_unique<Replica>(options);
  EXPECT_EQ(server->Everything(), before);
  Must(server->library->NameGraph(Yaml("{name: trial, remove: true}")));
  Must(server->library->NameGraph(Yaml("{name: name/with slash, remove: true}")));
  EXPECT_TRUE(server->store->ReadContent(lasting).ok());
  EXPECT_FALSE(server->store->ReadContent(temporary).ok());
}

TEST(LibraryOnDisk, ItsRecordsAreThoseOfLayoutOne) {
  const std::string rig(32, 'a');
  const std::string graph(32, 'b');
  LibraryIndex index = {.records = {{"rig/" + rig, "lasting 900 4 3"},
                                    {"graph/" + graph, "temporary 70 " + rig},
                                    {"name/graph/a b", graph}}};
  const VersionedListing listing = Must(DecodeListing(index, "here"));
  EXPECT_EQ(listing.rigs.entries().at(rig).facts.clip_count, 3);
  EXPECT_THAT(listing.graphs.NamesOf(graph), ElementsAre("a b"));
  EXPECT_EQ(ChangeBetween({}, listing, {}).set_records, index.records);

  for (const auto& [key, value] :
       std::map<std::string, std::string>{{"rig/c", "lasting 9 x 3"},
                                          {"rig/d", "forever 9 4 3"},
                                          {"graph/c", "lasting 70 absent"},
                                          {"name/rig/c", graph}}) {
    LibraryIndex damaged = index;
    damaged.records[key] = value;
    EXPECT_THAT(Outcome(DecodeListing(damaged, "here")),
                AllOf(StartsWith("DATA_LOSS STORE_DAMAGED"), HasSubstr(key)));
  }
}

TEST(LibraryWriteBack, KeepsTheEditsThatWereMadeSinceTheLoss) {
  const auto listing = [](const std::string& version, uint64_t rewind,
                          const std::map<std::string, std::string>& names) {
    LibraryIndex index = {.revision = 1, .rewind = rewind};
    index.records = {{"version", version}, {"rig/a", "lasting 1 1 1"}, {"rig/b", "lasting 1 1 1"}};
    for (const auto& [name, id] : names) index.records["name/rig/" + name] = id;
    return Must(DecodeListing(index, "here"));
  };
  const VersionedListing known = listing("9 0 0", 0, {{"lost", "a"}, {"both", "a"}});
  const VersionedListing rewound = listing("5 0 0", 7, {{"removed", "a"}, {"both", "b"}});
  ASSERT_TRUE(HasLostEdits(rewound, known));
  EXPECT_THAT(WithLostEdits(rewound, known, {}).rigs.NamesOf("a"), ElementsAre("both", "lost"));

  const VersionedListing edited = listing("12 7 5", 7, {{"new", "b"}, {"both", "b"}});
  ASSERT_TRUE(HasLostEdits(edited, known));
  const VersionedListing merged = WithLostEdits(edited, known, {});
  EXPECT_THAT(merged.rigs.NamesOf("a"), ElementsAre("lost"));
  EXPECT_THAT(merged.rigs.NamesOf("b"), ElementsAre("both", "new"));
  EXPECT_FALSE(HasLostEdits(listing("12 7 9", 7, {}), known));
}

class Replicas : public testing::Test {
 protected:
  std::unique_ptr<RedisProcess> redis = RedisProcess::Start();
  Replica one{{.location = redis->url()}};
  Replica two{{.location = redis->url()}};
};

TEST_F(Replicas, SeeEachOthersUploadsNamesAndDeletionsAtOnce) {
  const std::string first = one.Upload("hero");
  EXPECT_EQ(Must(two.library->FindGraph("hero"))->id(), first);
  const std::string second = one.Upload("hero", "2");
  EXPECT_EQ(Must(two.library->FindLatestGraph("hero"))->id(), second);
  EXPECT_EQ(two.Everything(), one.Everything());

  Must(two.library->DeleteGraph(Yaml("{graph: hero}")));
  EXPECT_THAT(Outcome(one.library->GetGraph(Yaml("{graph: hero}"))), StartsWith("NOT_FOUND"));
  EXPECT_THAT(Outcome(one.library->DeleteRig(Yaml("{rig: walker}"))), HasSubstr("RIG_IN_USE"));
  Must(one.library->DeleteGraph(Yaml("{graph: '" + first + "'}")));
  Must(two.library->DeleteRig(Yaml("{rig: walker}")));
  EXPECT_EQ(redis->Command({"EXISTS", "posewire:contents", "posewire:listed"}), "0");
  EXPECT_EQ(redis->Command({"HKEYS", "posewire:library"}), "version");
  EXPECT_TRUE(Eventually([&] { return one.library->Measure().rig_bytes == 0; }));
}

TEST_F(Replicas, LoseNoChangeThatTheyMakeTogether) {
  const std::string id = one.Upload("hero");
  {
    std::vector<std::jthread> writers;
    for (const char writer : {'a', 'b', 'c', 'd'}) {
      writers.emplace_back([&, writer] {
        for (int i = 0; i < 15; ++i) {
          v1::NameGraphRequest request;
          request.set_name(writer + std::to_string(i));
          request.set_graph(id);
          EXPECT_EQ(Outcome((writer < 'c' ? one : two).library->NameGraph(request)), "OK");
        }
      });
    }
  }
  EXPECT_EQ(Must(one.library->GetGraph(Yaml("{graph: hero}"))).names_size(), 61);
  EXPECT_EQ(two.Everything(), one.Everything());
}

TEST_F(Replicas, LoadAheadSoThatAStepNeverWaitsOnTheStore) {
  one.Upload("hero");
  ASSERT_TRUE(Eventually([&] { return two.library->Measure().graph_bytes > 0; }));
  const std::string moved = one.Upload("hero", "2");
  ASSERT_TRUE(Eventually([&] { return Must(two.library->FindGraph("hero"))->id() == moved; }));

  // Any call to Redis would now outlast the test's time limit.
  redis->Signal(SIGSTOP);
  EXPECT_EQ(Outcome(two.library->FindGraph("hero")), "OK");
  EXPECT_EQ(Outcome(two.library->FindGraph(moved)), "OK");
  redis->Signal(SIGCONT);
}

TEST_F(Replicas, WithoutTheStoreServeWhatTheyKnowAndChangeNothing) {
  one.Upload("hero");
  const std::string before = one.Everything();
  redis->Kill();
  const auto unavailable = StartsWith("UNAVAILABLE STORE_UNAVAILABLE");
  EXPECT_EQ(Outcome(one.library->FindLatestGraph("hero")), "OK");
  EXPECT_THAT(Outcome(one.library->FindGraph("unheard of")), unavailable);
  EXPECT_THAT(Outcome(one.library->ListGraphs({})), unavailable);
  EXPECT_THAT(Outcome(one.library->DeleteGraph(Yaml("{graph: hero}"))), unavailable);
  redis->Restart();
  EXPECT_TRUE(Eventually([&] { return one.library->ListGraphs({}).ok(); }));
  EXPECT_EQ(one.Everything(), before);
}

TEST_F(Replicas, PutTheLibraryBackIntoAnEmptiedStore) {
  one.Upload("hero");
  one.Upload("trial", "2", /*temporary=*/true);
  const std::string before = one.Everything();
  ASSERT_TRUE(Eventually(
      [&] { return two.library->Measure().graph_bytes == one.library->Measure().graph_bytes; }));
  redis->Command({"FLUSHALL"});
  EXPECT_EQ(two.Everything(), before);
  EXPECT_EQ(one.Everything(), before);
  EXPECT_EQ(Replica({.location = redis->url()}).Everything(), before);
}

TEST_F(Replicas, FindADeletedGraphWhileACheckpointNeedsIt) {
  const GraphHandle graph = Must(one.library->FindGraph(one.Upload("hero")));
  Must(one.store->CreateSession(
      {.lease = {"match", 1, 1, "A"}, .checkpoint = Checkpoint{.needs = ContentsOf(graph)}}));
  Must(one.library->DeleteGraph(Yaml("{graph: hero}")));
  Must(one.library->DeleteRig(Yaml("{rig: walker}")));

  const Replica late({.location = redis->url()});
  EXPECT_EQ(SourceOf(Must(late.library->FindGraph(graph->id()))).bytes, SourceOf(graph).bytes);
  const auto not_found = StartsWith("NOT_FOUND GRAPH_NOT_FOUND");
  EXPECT_THAT(Outcome(late.library->FindGraph(graph->rig_id)), not_found);
  Must(one.store->DeleteSession("match", 0));
  EXPECT_THAT(Outcome(late.library->FindGraph(graph->id())), not_found);
}

TEST_F(Replicas, LeaveALaterReleasesRecordsAsTheyAre) {
  one.Upload("hero");
  redis->Command({"HSET", "posewire:library", "label/hero", "live", "name/pack/all", "1"});
  const Replica late({.location = redis->url()});
  late.Upload("villain", "2");
  Must(late.library->DeleteGraph(Yaml("{graph: hero}")));
  EXPECT_EQ(redis->Command({"HMGET", "posewire:library", "label/hero", "name/pack/all"}),
            "live\n1");
}

TEST_F(Replicas, RefuseBytesThatDoNotMatchTheirId) {
  const std::string id = one.Upload("hero");
  redis->Command({"HSET", "posewire:contents", id, "other bytes"});
  const Replica late({.location = redis->url()});
  EXPECT_THAT(Outcome(late.library->FindGraph("hero")),
              AllOf(StartsWith("DATA_LOSS STORE_DAMAGED"), HasSubstr(id)));
  Must(late.library->DeleteGraph(Yaml("{graph: hero}")));
  late.Upload("hero");
  EXPECT_EQ(Outcome(Replica({.location = redis->url()}).library->FindGraph("hero")), "OK");
}

}  // namespace
}  // namespace posewire::test
