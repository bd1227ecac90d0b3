// Batches of steps through servers' deaths, against an engine in this process.
#include <atomic>
#include <csignal>
#include <thread>

#include "absl/strings/str_cat.h"
#include "tests/recovery/deployments.h"
#include "tests/support_server/match.h"

namespace posewire::test {
namespace {

constexpr int kMatches = 8;
constexpr char kBatches[] = "posewire_rpc_duration_seconds_count{method=\"StepBatch\"}";

class BatchedMatches {
 public:
  explicit BatchedMatches(const std::string& address)
      : client_(NewRemoteClient(address, {.recovery_timeout = std::chrono::seconds(30)})) {
    for (Client* either : {client_.get(), local_.get()}) {
      UploadWalker(*either);
      for (int i = 0; i < kMatches; ++i) Match::Create(*either, absl::StrCat("match-", i));
    }
  }

  // Each step spawns or despawns someone, by a graph's name, and has no number.
  void Step() {
    v1::StepBatchRequest batch;
    for (int i = 0; i < kMatches; ++i) {
      *batch.add_steps() = Yaml(absl::StrCat(
          "{session: match-", i, ", dt: 0.1, want_hash: true, commands: {character: ", steps_ % 3,
          (steps_ + i) % 4 == 0 ? ", despawn: {}}}" : ", spawn: {graph: walker}}}"));
    }
    v1::StepBatchResponse expected;
    v1::StepBatchResponse replies;
    Must(local_->StepBatch(batch, &expected));
    Must(client_->StepBatch(batch, &replies));
    ++steps_;
    ASSERT_EQ(replies.DebugString(), expected.DebugString());
  }

  // Goes on stepping while this thread does the harm, each time after some more steps.
  void StepThrough(int times, const std::function<void(int)>& harm) {
    std::atomic<bool> done = false;
    std::thread stepper([&] {
      while (!done && !testing::Test::HasFailure()) EXPECT_NO_THROW(Step());
      done = true;
    });
    for (int time = 0; time < times; ++time) {
      const int goal = steps_ + 10 + 7 * time;
      EXPECT_TRUE(Eventually([&] { return steps_ >= goal || done; }));
      harm(time);
    }
    done = true;
    stepper.join();
  }

 private:
  std::unique_ptr<Client> client_;
  std::unique_ptr<Client> local_ = NewInProcessClient();
  std::atomic<int> steps_ = 0;
};

TEST(Batches, NoStepIsLostOrDoubledByKillsAtAnyMoment) {
  RestartableServer server({"--checkpoint-interval", "0.02"});
  BatchedMatches matches(server.address());
  matches.StepThrough(6, [&](int time) { server.Restart(time == 3 ? SIGTERM : SIGKILL); });
  matches.Step();
  matches.Step();
  const double batches = server.Metric(kBatches);
  const double alone = server.Metric("posewire_rpc_duration_seconds_count{method=\"StepStream\"}");
  matches.Step();
  EXPECT_EQ(server.Metric(kBatches), batches + 1);
  EXPECT_EQ(server.Metric("posewire_rpc_duration_seconds_count{method=\"StepStream\"}"), alone);
}

TEST(Batches, FailEachStepWhileTheServerIsAwayAndMakeItOnceAfterwards) {
  RestartableServer server;
  const auto client = NewRemoteClient(server.address(), {.recovery_timeout = {}});
  UploadWalker(*client);
  for (const char* name : {"a", "b"}) Match::Create(*client, name).Step();
  const v1::StepBatchRequest batch = Yaml("{steps: [{session: a}, {session: b}]}");
  v1::StepBatchResponse reply;
  server.Stop(SIGKILL);
  Must(client->StepBatch(batch, &reply));
  ASSERT_EQ(reply.replies_size(), 2);
  for (const v1::StepResponse& step : reply.replies()) {
    EXPECT_EQ(step.error().reason(), "SERVER_UNREACHABLE");
  }
  server.Start();
  ASSERT_TRUE(Eventually([&] { return client->GetServerInfo().ok(); }));
  Must(client->StepBatch(batch, &reply));
  for (const v1::StepResponse& step : reply.replies()) EXPECT_EQ(step.sequence(), 2);
}

TEST(Batches, GoOnWhenAProxySpreadsTheirSessionsOverReplicas) {
  Replicas replicas;
  replicas.AwaitBoth();
  BatchedMatches matches(replicas.address());
  matches.StepThrough(2, [&](int time) {
    replicas[time].Restart(SIGTERM);
    replicas.AwaitBoth();
  });
  matches.Step();
}

}  // namespace
}  // namespace posewire::test
