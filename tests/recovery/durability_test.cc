// What a real server has acknowledged: queued commands, recordings and backups.
#include <csignal>

#include "absl/strings/str_cat.h"
#include "tests/recovery/deployments.h"
#include "tests/support_server/match.h"

namespace posewire::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

std::string Queue(Client& client, const std::string& commands) {
  return Outcome(client.QueueCommands(Yaml("{session: match, commands: [" + commands + "]}")));
}

TEST(QueuedCommands, AllThatWereAcknowledgedSurviveAKill) {
  const auto redis = RedisProcess::Start();
  for (const std::string& store : {std::string("sqlite"), redis->url()}) {
    RestartableServer server({"--store", store, "--checkpoint-interval", "3600"});
    const auto client = NewRemoteClient(server.address());
    UploadWalker(*client);
    const Match match = Match::Create(*client, "match", "tick_rate: 100");
    for (int character = 1; character <= 40; ++character) {
      ASSERT_EQ(Queue(*client, Walkers(character, character)), "OK");
    }
    server.Restart(SIGKILL);
    EXPECT_EQ(Must(NewRemoteClient(server.address())->SetClock(match.With())).character_count(), 40)
        << store;
  }
}

TEST(QueuedCommands, SpawnsThatPassALimitTogetherAreRefusedAtOnceAndAlone) {
  for (const auto& [limit, value] : std::map<std::string, std::string>{
           {"max-characters", "200"}, {"max-session-memory-bytes", "256KiB"}}) {
    const auto server = Must(ServerProcess::Start({"--" + limit, value}));
    const auto client = NewRemoteClient(server->address());
    UploadWalker(*client);
    const Match match = Match::Create(*client, "match", "tick_rate: 1");
    EXPECT_EQ(Queue(*client, Walkers(1, 150)), "OK");
    EXPECT_THAT(Queue(*client, Walkers(151, 300)),
                AllOf(StartsWith("RESOURCE_EXHAUSTED"), HasSubstr(limit)));
    EXPECT_EQ(Queue(*client, Walkers(301, 301)), "OK");
    EXPECT_EQ(Must(client->SetClock(match.With())).character_count(), 151);
  }
}

TEST(RecordingBudget, EndsAndRefusesRecordingsButDeletesNone) {
  const auto server = Must(ServerProcess::Start({"--max-recording-bytes", "8KiB"}));
  const auto client = NewRemoteClient(server->address());
  UploadWalker(*client);
  Match match = Match::Create(*client, "match", "recording: first");
  match.Step(Walkers(1, 2));
  ASSERT_TRUE(Eventually([&] {
    match.Steps(50);
    return match.Info().recording().empty();
  }));
  EXPECT_THAT(Outcome(client->StopRecording(match.With())),
              AllOf(StartsWith("DATA_LOSS RECORDING_FAILED"), HasSubstr("max-recording-bytes")));
  EXPECT_THAT(Outcome(client->StartRecording(match.With("recording: second"))),
              AllOf(StartsWith("RESOURCE_EXHAUSTED"), HasSubstr("max-recording-bytes")));
  const auto kept = Must(client->ListRecordings({})).recordings();
  ASSERT_EQ(kept.size(), 1);
  EXPECT_THAT(kept[0].size(), AllOf(testing::Gt(7 << 10), testing::Le(8 << 10)));

  Must(client->DeleteRecording(Yaml("{recording: first}")));
  EXPECT_EQ(Outcome(client->StartRecording(match.With("recording: second"))), "OK");
}

TEST(Backup, OfALiveServerIsRestoredWholeAndABadOneChangesNothing) {
  RestartableServer server;
  const auto run = [&](const std::string& command, const std::string& file) {
    ServerProcess program(
        {command, file, "--data-dir", server.data_dir(), "--store-timeout", "0.2"});
    const int status = program.Wait();
    return absl::StrCat(status, " ", program.Log());
  };
  const auto sessions = [&] {
    std::vector<std::string> names;
    const auto list = Must(NewRemoteClient(server.address())->ListSessions({}));
    for (const v1::SessionInfo& info : list.sessions()) names.push_back(info.name());
    return names;
  };
  const ScratchDirectory scratch;
  const std::string file = scratch.path() / "it's a backup";
  const auto client = NewRemoteClient(server.address(), {.recovery_timeout = {}});
  UploadWalker(*client);
  Match::Create(*client, "before");
  EXPECT_EQ(run("backup", file), "0 ");
  EXPECT_THAT(run("backup", file), AllOf(StartsWith("1 "), HasSubstr("File exists")));
  Match::Create(*client, "later");
  EXPECT_THAT(run("restore", file), HasSubstr("another server is using it"));

  server.Stop(SIGKILL);
  const std::string whole = ReadFile(file);
  for (const std::string& bad : {std::string(), whole.substr(0, whole.size() - 9), "x" + whole}) {
    WriteFile(scratch.path() / "bad", bad);
    EXPECT_THAT(run("restore", scratch.path() / "bad"),
                AllOf(StartsWith("1 "), HasSubstr("damaged")));
  }
  server.Start();
  EXPECT_THAT(sessions(), ElementsAre("before", "later"));

  server.Stop(SIGKILL);
  EXPECT_EQ(run("restore", file), "0 ");
  server.Start();
  EXPECT_THAT(sessions(), ElementsAre("before"));
  EXPECT_EQ(Match(*NewRemoteClient(server.address()), "before").Info().tick(), 0);
}

}  // namespace
}  // namespace posewire::test
