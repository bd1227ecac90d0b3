// URLs, passwords, and a Redis that is absent, frozen, full or of another release.
#include <csignal>

#include "absl/strings/str_cat.h"
#include "server/store/redis_url.h"
#include "tests/server/store/either_store.h"

namespace posewire::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr char kUnavailable[] = "UNAVAILABLE STORE_UNAVAILABLE";
constexpr char kRefused[] = "FAILED_PRECONDITION STORE_REFUSED";
constexpr std::chrono::seconds kPatient(30);

std::unique_ptr<Store> StoreAt(const std::string& url) {
  return Must(OpenStore({.location = url, .timeout = kPatient}));
}

TEST(RedisUrls, GiveEveryPart) {
  const RedisUrl url = Must(ParseRedisUrl("redis://game%20one:p@ss:/w%25%2Frd?@[::1]:7000/3"));
  EXPECT_EQ(url.user, "game one");
  EXPECT_EQ(url.password, "p@ss:/w%/rd?");
  EXPECT_EQ(url.host, "::1");
  EXPECT_EQ(url.Describe(), "redis://[::1]:7000/3");
  EXPECT_EQ(Must(ParseRedisUrl("redis://:secret@cache.local/")).Describe(),
            "redis://cache.local:6379/0");
}

TEST(RedisUrls, AreRefusedWithoutBeingRepeated) {
  for (const auto& [url, why] :
       std::vector<std::pair<std::string, std::string>>{{"redis://user:secret", "port"},
                                                        {"redis://:secret@host:70000", "port"},
                                                        {"redis://:secret@host/-1", "database"},
                                                        {"redis://:secret@host/1/2", "database"},
                                                        {"redis://:secret@", "host"},
                                                        {"redis://:secret@[::1", "host"},
                                                        {"redis://:secret%2@host", "%25"},
                                                        {"redis://:secret%@host", "%25"},
                                                        {"redis://host?password=secret", "options"},
                                                        {"rediss://:secret@host:0", "port"},
                                                        {"http://:secret@host", "redis://"},
                                                        {":secret@host:6379", "sqlite, none or"}}) {
    EXPECT_THAT(Outcome(CheckStoreLocation(url)), AllOf(HasSubstr(why), Not(HasSubstr("secret"))))
        << url;
  }
}

TEST(RedisAccess, APasswordComesFromTheUrlAVariableOrAFile) {
  const auto redis = RedisProcess::Start({"--requirepass", "se cret"});
  const std::string with_password = "redis://:se%20cret@" + redis->address();
  EXPECT_EQ(StoreAt(with_password)->Describe(), redis->url() + "/0");
  EXPECT_EQ(Outcome(OpenStore({.location = redis->url(), .password = "se cret"})), "OK");
  EXPECT_THAT(Outcome(OpenStore({.location = with_password, .password = "other"})),
              HasSubstr("another is given"));

  const ScratchDirectory scratch;
  const StoreOptions by_file = {.location = redis->url(), .password_file = scratch.path() / "key"};
  EXPECT_THAT(Outcome(OpenStore(by_file)), HasSubstr("cannot read the password file"));
  for (const char* text : {"se cret", "se cret\n", "\xEF\xBB\xBFse cret\r\n"}) {
    WriteFile(by_file.password_file, text);
    EXPECT_EQ(Outcome(OpenStore(by_file)), "OK");
  }
  WriteFile(by_file.password_file, "\n");
  EXPECT_THAT(Outcome(OpenStore(by_file)), HasSubstr("holds no password"));
}

TEST(RedisAccess, RefusalsSayWhyAndKeepThePassword) {
  const auto locked = RedisProcess::Start({"--requirepass", "right"});
  const auto open = RedisProcess::Start();
  // This one repeats the arguments of the command that it does not know.
  const auto deaf = RedisProcess::Start({"--rename-command", "AUTH", "LOGIN"});
  for (const auto& [url, why] : std::vector<std::pair<std::string, std::string>>{
           {locked->url(), "needs a password"},
           {locked->url() + "/1", "needs a password"},
           {"redis://:secret@" + locked->address(), "password is wrong"},
           {"redis://secret@" + locked->address(), "a user but no password"},
           {"redis://:secret@" + open->address(), "Redis has none"},
           {"redis://:secret@" + deaf->address(), "password is wrong"},
           {open->url() + "/99", "database 99"}}) {
    EXPECT_THAT(Outcome(OpenStore({.location = url, .timeout = kPatient})),
                AllOf(StartsWith(kRefused), HasSubstr(why), Not(HasSubstr("secret"))));
  }
}

TEST(RedisAccess, AUserNeedsOnlyTheDocumentedRights) {
  const auto redis = RedisProcess::Start();
  ASSERT_EQ(redis->Command({"ACL", "SETUSER", "posewire", "on", ">secret", "~posewire:*", "+@hash",
                            "+@set", "+@sortedset", "+del", "+time", "+select", "+evalsha",
                            "+script|load"}),
            "OK");
  const auto store = StoreAt("redis://posewire:secret@" + redis->address() + "/2");
  Must(ChangeLatest(*store, {.set_records = {{"a", "1"}}, .listed = {Bytes("x")}}));
  Must(store->CreateSession(Saving({"match", 1, 1, "A"}, "first", {Bytes("y")})));
  Must(store->ClaimSession({.session = "match", .owner = "B", .lifetime = kPatient}));
  Must(store->Heartbeat("B"));
  Must(store->ExpireSessions(1));
  EXPECT_THAT(store->DurabilityRisk(), HasSubstr("allow INFO and CONFIG GET"));
  Must(store->DeleteSession("match", 0));
  EXPECT_FALSE(StoreAt(redis->url())->ReadContent("x").ok()) << "databases are apart";

  redis->Command({"ACL", "SETUSER", "posewire", "resetkeys"});
  EXPECT_THAT(Outcome(store->ReadContent("x")), StartsWith(kRefused));
}

TEST(RedisSettings, ThoseThatCanLoseWritesAreNamedAndEvictionIsRefused) {
  const auto redis = RedisProcess::Start();
  EXPECT_EQ(StoreAt(redis->url())->DurabilityRisk(), "");
  for (const auto& [name, value] :
       std::vector<std::pair<std::string, std::string>>{{"appendfsync", "everysec"},
                                                        {"appendonly", "no"},
                                                        {"maxmemory-policy", "allkeys-lru"}}) {
    redis->Command({"CONFIG", "SET", name, value});
    EXPECT_THAT(StoreAt(redis->url())->DurabilityRisk(),
                HasSubstr(absl::StrCat(name, " is ", value)));
  }
  redis->Command({"CONFIG", "SET", "maxmemory", "1gb"});
  EXPECT_THAT(Outcome(OpenStore({.location = redis->url(), .timeout = kPatient})),
              AllOf(StartsWith(kRefused), HasSubstr("set noeviction")));
}

TEST(RedisLibrary, AReaderGetsOnlyTheChangesUnlessItIsFarBehind) {
  const auto redis = RedisProcess::Start({"--appendfsync", "no"});
  const auto store = StoreAt(redis->url());
  const uint64_t first = Must(store->ChangeLibrary({.set_records = {{"a", "1"}, {"b", "2"}}}));
  uint64_t revision = Must(store->ChangeLibrary({first, {{"é/\"", "3"}}, {"a"}}));
  const LibraryIndex changes = *Must(store->ReadLibrary(first));
  EXPECT_TRUE(changes.partial);
  EXPECT_THAT(changes.records, testing::ElementsAre(testing::Pair("é/\"", "3")));
  EXPECT_THAT(changes.removed_records, testing::ElementsAre("a"));

  for (int i = 0; i < 1100; ++i) revision = Must(store->ChangeLibrary({revision, {{"b", "4"}}}));
  EXPECT_FALSE(Must(store->ReadLibrary(first))->partial);
  EXPECT_EQ(redis->Command({"HLEN", "posewire:changes"}), "1024");
}

TEST(RedisFaults, AnAbsentRedisIsNamedAndFoundAgain) {
  const auto redis = RedisProcess::Start();
  const auto store = StoreAt(redis->url());
  Must(ChangeLatest(*store, {.listed = {Bytes("x")}}));
  redis->Restart();
  EXPECT_EQ(Outcome(store->ReadContent("x")), "OK") << "a restart between calls goes unnoticed";
  redis->Command({"SCRIPT", "FLUSH"});
  EXPECT_EQ(Outcome(store->ReadContent("x")), "OK");

  redis->Kill();
  const auto absent =
      AllOf(StartsWith(kUnavailable), HasSubstr(redis->address()), HasSubstr("refused"));
  EXPECT_THAT(Outcome(store->ReadContent("x")), absent);
  EXPECT_THAT(Outcome(OpenStore({.location = redis->url()})), absent);
  redis->Restart();
  EXPECT_EQ(Must(store->ReadContent("x")), "bytes of x");
}

TEST(RedisFaults, AFrozenRedisTimesOutAndItsLateRepliesMisleadNobody) {
  const auto redis = RedisProcess::Start();
  std::unique_ptr<Store> store;
  ASSERT_TRUE(Eventually([&] {
    auto opened = OpenStore({.location = redis->url(), .timeout = std::chrono::milliseconds(200)});
    if (opened.ok()) store = *std::move(opened);
    return store != nullptr;
  }));
  const Lease lease = Must(StoreAt(redis->url())->CreateSession(Saving({"match", 1, 1, "A"}, "1")));
  redis->Signal(SIGSTOP);
  EXPECT_THAT(WriteOne(*store, Saving(lease, "2", {Bytes("x")})),
              AllOf(StartsWith(kUnavailable), HasSubstr("no answer within 200 ms")));
  redis->Signal(SIGCONT);
  ASSERT_TRUE(Eventually([&] { return WriteOne(*store, Saving(lease, "3")) == "OK"; }));
  EXPECT_EQ(Must(StoreAt(redis->url())->ClaimSession({"match", "B"})).state, "3");
}

TEST(RedisFaults, ACheckpointThatArrivesLateIsPassedOver) {
  const auto redis = RedisProcess::Start();
  const auto store = StoreAt(redis->url());
  const Lease lease = Must(store->CreateSession(Saving({"match", 1, 1, "A"}, "1")));
  // The third is written while the second is between its two trips to Redis.
  const Content slow = {"x", [&] { return WriteOne(*store, Saving(lease, "3")); }};
  EXPECT_EQ(WriteOne(*store, Saving(lease, "2", {slow})), "OK");
  EXPECT_EQ(Must(store->ClaimSession({"match", "B"})).state, "3");
  EXPECT_FALSE(store->ReadContent("x").ok());
}

TEST(RedisFaults, AFullRedisRefusesWholeWritesButReadsRenewsAndDeletes) {
  const auto redis = RedisProcess::Start();
  const auto store = StoreAt(redis->url());
  Must(ChangeLatest(*store, {.set_records = {{"a", "1"}}, .listed = {Bytes("x")}}));
  const Lease lease = Must(store->CreateSession(Saving({"match", 1, 1, "A"}, "1")));
  redis->Command({"CONFIG", "SET", "maxmemory", "1"});

  const auto full = StartsWith("RESOURCE_EXHAUSTED STORE_FULL");
  EXPECT_THAT(Outcome(ChangeLatest(*store, {.listed = {Bytes("y")}, .unlisted = {"x"}})), full);
  EXPECT_THAT(WriteOne(*store, Saving(lease, "2")), full);
  EXPECT_EQ(Must(store->FindSession("match")).summary, "about 1");
  EXPECT_EQ(Must(store->ReadContent("x")), "bytes of x");
  EXPECT_THAT(WriteOne(*store, {.lease = lease, .journal = {{1, "a"}}}), full);
  EXPECT_EQ(WriteOne(*store, {.lease = lease}), "OK");
  Must(store->Heartbeat("A"));
  Must(store->ClaimSession({"match", "B"}));
  Must(store->DeleteSession("match", 0));
  Must(ChangeLatest(*store,
                    {.set_records = {{"b", "2"}}, .removed_records = {"a"}, .unlisted = {"x"}}));
  EXPECT_EQ(redis->Command({"EXISTS", "posewire:contents", "posewire:listed", "posewire:sessions",
                            "posewire:session:match"}),
            "0");
}

TEST(RedisFaults, AValueOverItsLimitIsRefusedAsTooLarge) {
  const auto redis = RedisProcess::Start({"--proto-max-bulk-len", "1mb"});
  const auto store = StoreAt(redis->url());
  // Redis hangs up on the second while it is still being sent.
  for (const size_t size : {(1 << 20) + 1, 32 << 20}) {
    EXPECT_THAT(
        Outcome(ChangeLatest(*store, {.listed = {Bytes("x", std::string(size, 'x'))}})),
        AllOf(StartsWith("RESOURCE_EXHAUSTED STORE_FULL"), HasSubstr("proto-max-bulk-len")));
  }
  EXPECT_EQ(Outcome(ChangeLatest(*store, {.listed = {Bytes("x")}})), "OK");
}

TEST(RedisFaults, APolicyThatEvictsOnlyExpiringKeysTakesNone) {
  const auto redis = RedisProcess::Start({"--maxmemory-policy", "volatile-lru"});
  const auto store = StoreAt(redis->url());
  SessionWrite first = Saving({"match", 1, 1, "A"}, "1", {Bytes("x")});
  first.lifetime = kPatient;
  const Lease lease = Must(store->CreateSession(first));
  redis->Command({"CONFIG", "SET", "maxmemory", "1"});
  EXPECT_THAT(WriteOne(*store, Saving(lease, "2")), StartsWith("RESOURCE_EXHAUSTED STORE_FULL"));
  EXPECT_EQ(Must(store->FindSession("match")).summary, "about 1");
  EXPECT_EQ(Must(store->ReadContent("x")), "bytes of x");
}

TEST(RedisFaults, ANewerLayoutIsRefusedEvenByARunningServer) {
  const auto redis = RedisProcess::Start();
  const auto store = StoreAt(redis->url());
  redis->Command({"HSET", "posewire:meta", "layout", "2"});
  const auto too_new = AllOf(StartsWith("FAILED_PRECONDITION STORE_TOO_NEW"),
                             HasSubstr("version 2, and this release reads 1"));
  EXPECT_THAT(Outcome(OpenStore({.location = redis->url(), .timeout = kPatient})), too_new);
  EXPECT_THAT(Outcome(store->CreateSession(Saving({"match", 1, 1, "A"}, "1"))), too_new);
  EXPECT_EQ(redis->Command({"KEYS", "*"}), "posewire:meta");
}

}  // namespace
}  // namespace posewire::test
