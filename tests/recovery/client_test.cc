// The remote client through a lone server's deaths, against an engine in this process.
#include <array>
#include <atomic>
#include <csignal>
#include <future>
#include <random>
#include <thread>

#include "absl/strings/substitute.h"
#include "server/store/open.h"
#include "tests/recovery/deployments.h"
#include "tests/support_server/match.h"

namespace posewire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class LoneServer : public testing::Test {
 protected:
  // Only urgent changes get a checkpoint, unless `arguments` say otherwise.
  void Start(const std::vector<std::string>& arguments = {"--checkpoint-interval", "3600"}) {
    server_ = std::make_unique<RestartableServer>(arguments);
    options_.on_recovery = [this](const Recovery& recovery) {
      replayed_steps_ += recovery.replayed_steps;
    };
    client_ = NewRemoteClient(server_->address(), options_);
    for (Client* either : {client_.get(), local_.get()}) {
      UploadWalker(*either);
      Match::Create(*either, "match", "options: {rollback: true}").Step(Walkers(1, 2));
    }
    Must(client_->CheckpointSession(match().With()));
  }

  // Steps both, and expects the same reply.
  void StepBoth(const std::string& commands = "", const std::string& more = "") {
    const v1::StepResponse expected = reference().Step(commands, more);
    ASSERT_EQ(match().Step(commands, more).DebugString(), expected.DebugString());
  }
  void StepBoth(int count) {
    for (int i = 0; i < count; ++i) StepBoth();
  }

  RemoteOptions& options() { return options_; }
  RestartableServer& server() { return *server_; }
  Client& client() { return *client_; }
  Client& local() { return *local_; }
  Match match() { return {*client_, "match"}; }
  Match reference() { return {*local_, "match"}; }
  uint64_t replayed_steps() const { return replayed_steps_; }

 private:
  RemoteOptions options_ = {.recovery_timeout = std::chrono::seconds(30)};
  std::atomic<uint64_t> replayed_steps_ = 0;
  std::unique_ptr<RestartableServer> server_;
  std::unique_ptr<Client> client_;
  std::unique_ptr<Client> local_ = NewInProcessClient();
};

TEST_F(LoneServer, RandomStepsAreNeitherLostNorDoubledByKillsAtAnyMoment) {
  Start({"--checkpoint-interval", "0.02"});
  std::atomic<bool> done = false;
  std::atomic<int> steps = 0;
  // A server lives only as long as the thread that started it, so the steps take the other thread.
  std::thread stepper([&] {
    std::mt19937 random(7);
    for (uint64_t tick = 1; !done && !HasFailure(); ++steps) {
      const std::array<std::string, 4> commands = {"set: {speed: 0.5}", "spawn: {graph: walker}",
                                                   "despawn: {}", "play_montage: {name: wave}"};
      const bool back = random() % 20 == 0 && tick > 2;
      EXPECT_NO_THROW(
          StepBoth(absl::Substitute("{character: $0, $1}", random() % 4, commands.at(random() % 4)),
                   back ? "rollback_to: " + std::to_string(tick - 1) : ""));
      tick += back ? 0 : 1;
    }
    done = true;
  });
  for (int kill = 0; kill < 8; ++kill) {
    const int goal = steps + 20 + (kill * 30);
    EXPECT_TRUE(Eventually([&] { return steps >= goal || done; }));
    server().Restart(kill % 4 == 3 ? SIGTERM : SIGKILL);
  }
  done = true;
  stepper.join();
  StepBoth(2);
}

TEST_F(LoneServer, EveryReadSeesTheClientsOwnSteps) {
  Start();
  const std::string query = "queries: {pose: {character: 1}}";
  StepBoth(10);
  server().Restart(SIGKILL);
  EXPECT_EQ(Must(client().Query(match().With(query))).DebugString(),
            Must(local().Query(match().With(query))).DebugString());
  EXPECT_EQ(replayed_steps(), 10);

  StepBoth(3);
  server().Restart(SIGKILL);
  EXPECT_EQ(match().Info().hash(), reference().Info().hash());

  StepBoth(3);
  server().Restart(SIGKILL);
  const std::string snapshot = match().Snapshot();
  EXPECT_EQ(Must(local().RestoreSnapshot(Yaml("{session: copy}"), snapshot)).hash(),
            reference().Info().hash());
}

TEST_F(LoneServer, AReplayUsesTheGraphThatANameStoodFor) {
  Start();
  StepBoth("{character: 3, spawn: {graph: walker}}");
  UploadWalker(client(), "walker", "3");
  server().Restart(SIGKILL);
  StepBoth(20);
  EXPECT_EQ(replayed_steps(), 1);
}

TEST_F(LoneServer, CallsThatAreMadeWhileItIsDownWaitForIt) {
  Start();
  Match::Create(client(), "doomed");
  server().Stop(SIGKILL);
  auto calls = std::async(std::launch::async, [&] {
    UploadWalker(client(), "runner", "2");
    Must(client().CreateSession(Yaml("{name: other, graph: runner}")));
    Must(client().DeleteSession(Yaml("{session: doomed}")));
    return Must(client().ListSessions({}));
  });
  EXPECT_EQ(calls.wait_for(std::chrono::milliseconds(100)), std::future_status::timeout);
  server().Start();
  const v1::ListSessionsResponse list = calls.get();
  ASSERT_EQ(list.sessions_size(), 2);
  EXPECT_EQ(list.sessions(1).name(), "other");
}

TEST_F(LoneServer, AStepThatFailedForWantOfAServerCanBeMadeAgain) {
  options().recovery_timeout = std::chrono::milliseconds(50);
  Start();
  StepBoth(5);
  server().Stop(SIGKILL);
  EXPECT_THAT(Outcome(match().TryStep()), StartsWith("UNAVAILABLE SERVER_UNREACHABLE"));
  server().Start();
  ASSERT_TRUE(Eventually([&] { return client().GetServerInfo().ok(); }));
  StepBoth(2);
}

TEST_F(LoneServer, MoreLostThanKeptIsDataLossUntilTheCallerAcceptsIt) {
  options().max_replay_bytes = 1000;
  Start();
  match().Steps(50);
  server().Restart(SIGKILL);
  EXPECT_THAT(Outcome(match().TryStep()), StartsWith("DATA_LOSS STEPS_LOST"));
  EXPECT_THAT(Outcome(match().TryStep()), StartsWith("DATA_LOSS STEPS_LOST"));
  StepBoth("", "sequence: 2");
  StepBoth();
}

TEST_F(LoneServer, ACheckpointWithAnotherHashIsDataLoss) {
  Start();
  StepBoth(2);
  Match::Create(client(), "decoy").Step(Walkers(1, 3));
  Must(client().CheckpointSession(Yaml("{session: decoy}")));
  server().Stop(SIGKILL);
  {
    // Both stand at step 1, and each checkpoint is sound in itself.
    const auto store = Must(OpenStore({.location = "sqlite", .data_dir = server().data_dir()}));
    const StoredSession decoy = Must(store->ClaimSession({.session = "decoy", .owner = "test"}));
    const SessionWrite swap = {
        .lease = Must(store->ClaimSession({.session = "match", .owner = "test"})).lease,
        .checkpoint = Checkpoint{.state = decoy.state, .summary = decoy.summary}};
    Must(Must(store->WriteSessions({&swap, 1})).front());
  }
  server().Start();
  EXPECT_THAT(Outcome(match().TryStep()), StartsWith("DATA_LOSS REPLAY_DIVERGED"));
}

TEST_F(LoneServer, ASessionThatWasNeverStoredIsDataLoss) {
  RestartableServer forgetful({"--store", "none"});
  const auto client = NewRemoteClient(forgetful.address(), options());
  UploadWalker(*client);
  Match lost = Match::Create(*client, "match");
  lost.Steps(2);
  forgetful.Restart(SIGKILL);
  EXPECT_THAT(Outcome(lost.TryStep()), StartsWith("DATA_LOSS SESSION_LOST"));
}

TEST_F(LoneServer, AClientThatClosesLeavesNothingToReplay) {
  Start();
  Match(*NewRemoteClient(server().address()), "match").Steps(4);
  reference().Steps(4);
  server().Restart(SIGKILL);
  EXPECT_EQ(Match(*NewRemoteClient(server().address()), "match").Steps(1), reference().Steps(1));
}

TEST_F(LoneServer, TwoClientsMayTakeTurns) {
  Start();
  const auto other = NewRemoteClient(server().address());
  for (int turn = 0; turn < 3; ++turn) {
    EXPECT_EQ(Match(*other, "match").Steps(2), reference().Steps(2));
    StepBoth(2);
  }
}

TEST_F(LoneServer, AWatchGoesOnAndShowsNoStepTwice) {
  Start();
  StepBoth(6);
  const auto watch = client().Watch(match().With());
  v1::WatchResponse update;
  ASSERT_TRUE(Must(watch->Next(&update)));
  EXPECT_EQ(update.tick(), 7);

  server().Restart(SIGKILL);
  StepBoth("{character: 1, despawn: {}}, {character: 5, spawn: {}}");
  ASSERT_TRUE(Must(watch->Next(&update)));
  EXPECT_TRUE(update.resumed());
  EXPECT_EQ(update.tick(), 8);
  EXPECT_THAT(update.entered(), ElementsAre(5));
  EXPECT_THAT(update.left(), ElementsAre(1));

  // Here the watch is the first to notice, and has the steps replayed.
  StepBoth();
  ASSERT_TRUE(Must(watch->Next(&update)));
  EXPECT_FALSE(update.resumed());
  server().Restart(SIGKILL);
  ASSERT_TRUE(Must(watch->Next(&update)));
  EXPECT_EQ(update.tick(), 9);
  EXPECT_EQ(update.steps_size(), 0);
  EXPECT_FALSE(update.has_rewound_to());

  Must(client().DeleteSession(match().With()));
  EXPECT_FALSE(Must(watch->Next(&update)));
}

TEST_F(LoneServer, ReadinessFailsWhileStepsGoOnUntilTheDrain) {
  Start({"--drain-delay", "600"});
  server().process().Signal(SIGTERM);
  ASSERT_TRUE(Eventually([&] { return !client().CheckHealth().ok(); }));
  EXPECT_THAT(Outcome(client().CheckHealth()), HasSubstr("NOT_SERVING"));
  StepBoth(3);
  // A second signal cuts the delay short.
  EXPECT_EQ(server().Stop(SIGTERM), 0);
  EXPECT_THAT(server().process().Log(), HasSubstr("session handed over"));
  server().Start();
  StepBoth();
  EXPECT_EQ(replayed_steps(), 0);
}

TEST_F(LoneServer, AnAbandonedSessionExpires) {
  Start({"--session-expiry", "2"});
  EXPECT_GT(server().Metric("posewire_checkpoint_duration_seconds_count"), 0);
  EXPECT_TRUE(Eventually(
      [&] { return server().Metric("posewire_sessions_expired_total{where=\"memory\"}") == 1; }));
  EXPECT_THAT(Outcome(match().TryStep()), StartsWith("NOT_FOUND SESSION_NOT_FOUND"));
}

}  // namespace
}  // namespace posewire::test
