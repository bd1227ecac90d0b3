// Real servers over a Redis that is rewound, full or away.
#include <csignal>

#include "tests/recovery/deployments.h"
#include "tests/support_server/match.h"

namespace posewire::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr char kStoreIsAway[] = "UNAVAILABLE STORE_UNAVAILABLE";

class OverRedis : public testing::Test {
 protected:
  void Start(std::vector<std::string> redis_arguments = {}) {
    redis = RedisProcess::Start(std::move(redis_arguments));
    server = Another();
    client = ClientOf(*server);
    UploadWalker(*client);
  }

  std::unique_ptr<RestartableServer> Another() const {
    return std::make_unique<RestartableServer>(std::vector<std::string>{"--store", redis->url()});
  }

  // It gives each failure at once.
  static std::unique_ptr<Client> ClientOf(const RestartableServer& target) {
    return NewRemoteClient(target.address(), {.recovery_timeout = {}});
  }

  void Restart(int signal) {
    server->Restart(signal);
    client = ClientOf(*server);
  }

  // It has no clock, and its writer has left.
  void CreateAtRest(int steps) const { Match::Create(*ClientOf(*server), "match").Steps(steps); }

  Match match() const { return {*client, "match"}; }

  std::unique_ptr<RedisProcess> redis;
  std::unique_ptr<RestartableServer> server;
  std::unique_ptr<Client> client;
};

TEST_F(OverRedis, AServerWritesBackWhatAnOlderSnapshotLacks) {
  Start({"--appendonly", "no"});
  EXPECT_THAT(server->process().Log(), HasSubstr("appendonly is no"));
  for (const char* name : {"deleted", "older"}) Match::Create(*client, name);
  UploadWalker(*client, "gone", "4");
  redis->Command({"SAVE"});

  Match(*client, "older").Steps(2);
  const std::string hash = Match::Create(*client, "match").Steps(3);
  const std::string moved = UploadWalker(*client, "walker", "2").id();
  const std::string added = UploadWalker(*client, "runner", "3").id();
  Must(client->DeleteGraph(Yaml("{graph: gone}")));
  Must(client->DeleteSession(Yaml("{session: deleted}")));
  redis->Restart();

  // A server that never saw any of it.
  const auto other = Another();
  const auto reader = ClientOf(*other);
  EXPECT_TRUE(Eventually([&] {
    const auto list = Must(reader->ListSessions({})).sessions();
    return list.size() == 2 && list[0].name() == "match" && list[1].sequence() == 2 &&
           reader->GetGraph(Yaml("{graph: runner}")).ok();
  }));
  EXPECT_EQ(Must(reader->GetGraph(Yaml("{graph: runner}"))).id(), added);
  EXPECT_EQ(Must(reader->GetGraph(Yaml("{graph: walker}"))).id(), moved);
  EXPECT_THAT(Outcome(reader->GetGraph(Yaml("{graph: gone}"))), StartsWith("NOT_FOUND"));
  EXPECT_EQ(match().Info().hash(), hash);
  EXPECT_EQ(match().Info().setbacks(), 0);
  EXPECT_TRUE(Eventually(
      [&] { return server->process().Log().find("store has lost writes") != std::string::npos; }));
}

TEST_F(OverRedis, AnOlderSnapshotThatNoServerCanMendIsASetback) {
  Start({"--appendonly", "no"});
  CreateAtRest(1);
  redis->Command({"SAVE"});
  Match(*ClientOf(*server), "match").Steps(3);
  EXPECT_EQ(server->Stop(SIGTERM), 0);
  redis->Restart();
  server->Start();
  client = ClientOf(*server);
  ASSERT_TRUE(Eventually([&] { return client->GetSession(match().With()).ok(); }));
  EXPECT_EQ(match().Info().setbacks(), 1);
  EXPECT_TRUE(match().Info().steps_in_doubt());
}

TEST_F(OverRedis, ARestartThatLosesNothingIsNoSetback) {
  Start();
  CreateAtRest(2);
  EXPECT_EQ(server->Stop(SIGTERM), 0);
  redis->Restart();
  server->Start();
  EXPECT_EQ(Match(*ClientOf(*server), "match").Info().setbacks(), 0);
}

TEST_F(OverRedis, AFullOneCostsAHealthyOwnerNothing) {
  Start();
  const auto other = Another();
  const auto reader = ClientOf(*other);
  Match::Create(*client, "match").Step(Walkers(1, 2));
  redis->Command({"CONFIG", "SET", "maxmemory", "1"});
  // Until well past a lease.
  EXPECT_TRUE(Eventually([&] {
    const std::string hash = match().Steps(1);
    EXPECT_EQ(Match(*reader, "match").Info().hash(), hash);
    return server->Metric("posewire_checkpoint_age_seconds") > 4;
  }));
  redis->Command({"CONFIG", "SET", "maxmemory", "0"});
  EXPECT_EQ(Match(*reader, "match").Info().setbacks(), 0);
  EXPECT_EQ(other->Metric("posewire_sessions"), 0);
}

TEST_F(OverRedis, WhileItIsAwayCallsThatNeedItFailAndChangeNothing) {
  Start();
  Match::Create(*client, "match", "recording: take").Step(Walkers(1, 2));
  Match::Create(*client, "clocked", "tick_rate: 10");
  const std::string snapshot = match().Snapshot();
  const std::string hash = match().Steps(3);
  redis->Kill();
  for (const absl::Status& status :
       {client->RestoreSnapshot(Yaml("{replace: true}"), snapshot).status(),
        client->SetClock(match().With("tick_rate: 10")).status(),
        client->StopRecording(match().With()).status(),
        client->StartRecording(Yaml("{session: clocked}")).status(),
        client->QueueCommands(Yaml("{session: clocked, commands: {character: 1, spawn: {}}}"))
            .status()}) {
    EXPECT_THAT(Outcome(status), StartsWith(kStoreIsAway));
  }
  const v1::SessionInfo info = match().Info();
  EXPECT_EQ(info.hash(), hash);
  EXPECT_EQ(info.tick_rate(), 0);
  EXPECT_EQ(info.recording(), "take");

  EXPECT_EQ(server->Stop(SIGTERM), 1);
  EXPECT_THAT(server->process().Log(), HasSubstr("handover failed"));
}

TEST_F(OverRedis, AfterAHandoverNoStepIsMadeThatCouldVanishUntold) {
  Start();
  CreateAtRest(2);
  Restart(SIGTERM);
  EXPECT_EQ(match().Info().sequence(), 2);
  ASSERT_TRUE(Eventually([&] { return server->Metric("posewire_checkpoint_age_seconds") == 0; }));
  redis->Kill();
  EXPECT_THAT(Outcome(match().TryStep()), StartsWith(kStoreIsAway));
  server->Stop(SIGKILL);
  redis->Restart();
  server->Start();
  client = ClientOf(*server);
  EXPECT_EQ(match().Info().setbacks(), 0);
  EXPECT_EQ(match().Step().sequence(), 3);
}

TEST_F(OverRedis, AReplicaCannotDeleteAnothersLiveRecording) {
  Start();
  const auto other =
      Must(ServerProcess::Start({"--store", redis->url(), "--data-dir", server->data_dir()}));
  const auto admin = NewRemoteClient(other->address());
  const auto remove = [&] { return Outcome(admin->DeleteRecording(Yaml("{recording: take}"))); };
  Match::Create(*client, "match", "recording: take");
  EXPECT_THAT(remove(), HasSubstr("RECORDING_IN_PROGRESS"));
  EXPECT_EQ(server->Stop(SIGTERM), 0);
  EXPECT_THAT(remove(), HasSubstr("RECORDING_IN_PROGRESS"));
  Must(admin->StopRecording(match().With()));
  EXPECT_EQ(remove(), "OK");
}

}  // namespace
}  // namespace posewire::test
