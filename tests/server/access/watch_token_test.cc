// A watch token is for one match, whatever else has had its name or will.
#include <csignal>

#include "server/access/awaited_sessions.h"
#include "tests/support_guard/secrets.h"
#include "tests/support_server/match.h"
#include "tests/support_services/services.h"

namespace posewire::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr char kNotPermitted[] = "PERMISSION_DENIED NOT_PERMITTED";

class WatchTokenTest : public testing::Test {
 protected:
  WatchTokenTest() { WriteFile(scratch_.path() / "tokens", ThreeTokens()); }

  std::unique_ptr<ServerProcess> Start(const std::string& store = "sqlite") const {
    auto server = Must(ServerProcess::Start({"--tokens-file", scratch_.path() / "tokens", "--store",
                                             store, "--data-dir", scratch_.path() / "data"}));
    UploadWalker(*Game(*server));
    return server;
  }

  static std::unique_ptr<Client> Game(const ServerProcess& server) {
    return NewRemoteClient(server.address(), {.token = kWriterToken});
  }

  static std::string Mint(const ServerProcess& server) {
    return Must(Game(server)->CreateWatchToken(Yaml("{session: match}"))).token();
  }

  static std::string Create(const ServerProcess& server, const std::string& more = "") {
    return Outcome(Game(server)->CreateSession(Yaml("{name: match, graph: walker, " + more + "}")));
  }

  static void Delete(const ServerProcess& server) {
    Must(Game(server)->DeleteSession(Yaml("{session: match}")));
  }

  static std::string Watch(const ServerProcess& server, const std::string& token) {
    v1::WatchResponse update;
    const auto player = NewRemoteClient(server.address(), {.token = token});
    return Outcome(player->Watch(Yaml("{session: match}"))->Next(&update));
  }

 private:
  ScratchDirectory scratch_;
};

TEST_F(WatchTokenTest, ItDoesNotWatchTheNextMatchOfItsName) {
  const auto server = Start();
  const std::string early = Mint(*server);
  ASSERT_EQ(Create(*server), "OK");
  const std::string late = Mint(*server);
  EXPECT_EQ(Watch(*server, early), "OK");
  EXPECT_EQ(Watch(*server, late), "OK");

  Delete(*server);
  const std::string next = Mint(*server);
  ASSERT_EQ(Create(*server), "OK");
  EXPECT_THAT(Watch(*server, early), StartsWith(kNotPermitted));
  EXPECT_THAT(Watch(*server, late), StartsWith(kNotPermitted));
  EXPECT_EQ(Watch(*server, next), "OK");
}

TEST_F(WatchTokenTest, OneMadeEarlyIsSpentEvenIfItsMatchWasNeverWatched) {
  const auto server = Start();
  const std::string token = Mint(*server);
  ASSERT_EQ(Create(*server), "OK");
  Delete(*server);
  ASSERT_EQ(Create(*server), "OK");
  EXPECT_THAT(Watch(*server, token), StartsWith(kNotPermitted));
}

TEST_F(WatchTokenTest, OneMadeEarlyLearnsNoNameAndOutlastsARefusalARetryAndARestart) {
  auto server = Start();
  const std::string first = Mint(*server);
  const std::string second = Mint(*server);
  Must(Game(*server)->CreateSession(Yaml("{name: match2, graph: walker}")));
  EXPECT_THAT(Watch(*server, first), testing::AllOf(StartsWith("NOT_FOUND SESSION_NOT_FOUND"),
                                                    testing::Not(HasSubstr("match2"))));

  EXPECT_THAT(Create(*server, "tick_rate: -1"), StartsWith("INVALID_ARGUMENT"));
  EXPECT_EQ(Create(*server, "request_id: a"), "OK");
  EXPECT_EQ(Create(*server, "request_id: a"), "OK");
  EXPECT_THAT(Create(*server, "request_id: b"), StartsWith("ALREADY_EXISTS"));
  EXPECT_EQ(Create(*server, "request_id: a"), "OK");

  server->Signal(SIGTERM);
  ASSERT_EQ(server->Wait(), 0);
  server = Start();
  EXPECT_EQ(Watch(*server, first), "OK");
  EXPECT_EQ(Watch(*server, second), "OK");
}

TEST_F(WatchTokenTest, AnyReplicaMakesAndTakesOneButOnlyForASessionThatExists) {
  const auto redis = RedisProcess::Start();
  const auto owner = Start(redis->url());
  const auto other = Start(redis->url());
  EXPECT_THAT(Outcome(Game(*other)->CreateWatchToken(Yaml("{session: match}"))),
              HasSubstr("create it before its tokens"));
  ASSERT_EQ(Create(*owner), "OK");
  const std::string token = Mint(*other);
  EXPECT_EQ(Watch(*owner, token), "OK");
  EXPECT_EQ(Watch(*other, token), "OK");

  Delete(*owner);
  ASSERT_EQ(Create(*other), "OK");
  EXPECT_THAT(Watch(*owner, token), StartsWith(kNotPermitted));
  EXPECT_THAT(Watch(*other, token), StartsWith(kNotPermitted));
}

v1::SessionInfo NamedMatch() { return Yaml("{name: match}"); }

TEST_F(WatchTokenTest, AConfinedOneSeesOnlyItsCharacters) {
  const auto server = Start();
  ASSERT_EQ(Create(*server), "OK");
  const auto game = Game(*server);
  v1::StepResponse stepped;
  Must(game->Step(Yaml("{session: match, dt: 0, commands: [{character: 1, spawn: {}}, "
                       "{character: 2, spawn: {}}, {character: 3, spawn: {}}]}"),
                  &stepped));
  const auto player = [&](const std::string& visible) {
    const std::string request = "{session: match, visible: {characters: " + visible + "}}";
    return NewRemoteClient(server->address(),
                           {.token = Must(game->CreateWatchToken(Yaml(request))).token()});
  };
  const auto seer = player("[3, 1]");
  v1::WatchResponse update;
  for (const std::string whom : {"", "packets: {everyone: true}"}) {
    const auto watch = seer->Watch(Yaml("{session: match, " + whom + "}"));
    ASSERT_EQ(Outcome(watch->Next(&update)), "OK");
    EXPECT_THAT(update.entered(), testing::ElementsAre(1, 3));
    const std::string change = "{session: match, watch: " + update.watch() + ", characters: ";
    EXPECT_THAT(Outcome(seer->ChangeWatch(Yaml(change + "[2]}"))), StartsWith(kNotPermitted));
    EXPECT_EQ(Outcome(seer->ChangeWatch(Yaml(change + "[3]}"))), "OK");
    ASSERT_EQ(Outcome(watch->Next(&update)), "OK");
    EXPECT_THAT(update.left(), testing::ElementsAre(1));
  }
  EXPECT_THAT(Outcome(seer->Watch(Yaml("{session: match, characters: [1, 2]}"))->Next(&update)),
              HasSubstr("may not see the character 2"));

  const auto blind = player("[]");
  EXPECT_THAT(Outcome(blind->Watch(Yaml("{session: match}"))->Next(&update)),
              HasSubstr("may see no character"));
  ASSERT_EQ(
      Outcome(blind->Watch(Yaml("{session: match, packets: {everyone: true}}"))->Next(&update)),
      "OK");
  EXPECT_THAT(update.entered(), testing::IsEmpty());
}

TEST_F(WatchTokenTest, TheLongestOneFitsAHeader) {
  const auto server = Start();
  ASSERT_EQ(Create(*server), "OK");
  v1::CreateWatchTokenRequest request = Yaml("{session: match}");
  for (uint64_t i = 0; i < 256; ++i) request.mutable_visible()->add_characters(~i);
  EXPECT_EQ(Watch(*server, Must(Game(*server)->CreateWatchToken(request)).token()), "OK");
  request.mutable_visible()->add_characters(1);
  EXPECT_THAT(Outcome(Game(*server)->CreateWatchToken(request)), HasSubstr("the limit is 256"));
}

TEST(AwaitedSessions, OneThatIsBeingMadeIsTheOneAwaited) {
  AwaitedSessions awaited;
  Must(awaited.Make("match", "a", [&](const std::string& id) {
    EXPECT_EQ(Must(awaited.Await("match", 0, 10)), id);
    return NamedMatch();
  }));
  EXPECT_NE(Must(awaited.Await("match", 0, 10)), "a");
}

TEST(AwaitedSessions, OneMadeWithoutBeingNamedEndsTheWait) {
  AwaitedSessions awaited;
  Must(awaited.Await("match", 0, 10));
  Must(awaited.Make("", "a", [](const std::string&) { return NamedMatch(); }));
  Must(awaited.Make("match", "b", [](const std::string& id) {
    EXPECT_EQ(id, "b");
    return NamedMatch();
  }));
}

TEST(AwaitedSessions, TheyAreBoundedAndForgottenWithTheirTokens) {
  AwaitedSessions awaited;
  for (size_t i = 0; i < AwaitedSessions::kMost; ++i) Must(awaited.Await(std::to_string(i), 0, 10));
  EXPECT_THAT(Outcome(awaited.Await("match", 9, 20)), HasSubstr("too many"));
  EXPECT_EQ(Outcome(awaited.Await("match", 10, 20)), "OK");
}

}  // namespace
}  // namespace posewire::test
