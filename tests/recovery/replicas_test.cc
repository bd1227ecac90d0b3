// Two replicas and Redis, as clients other than the writer meet them.
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <csignal>
#include <future>

#include "posewire/v1/service.grpc.pb.h"
#include "tests/recovery/deployments.h"
#include "tests/support_server/match.h"

namespace posewire::test {
namespace {

using testing::ElementsAre;

constexpr char kFailedCheckpoints[] = "posewire_checkpoint_failures_total";

std::unique_ptr<Client> PatientClient(const std::string& address) {
  return NewRemoteClient(address, {.recovery_timeout = std::chrono::seconds(30)});
}

// One that knows nothing of epochs.
class PlainClient {
 public:
  explicit PlainClient(const std::string& address) {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    stub_ = v1::PosewireService::NewStub(
        grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments));
  }

  grpc::StatusCode Step(uint64_t sequence = 0) {
    v1::StepRequest request = Yaml("{session: match, dt: 0.1}");
    request.set_sequence(sequence);
    grpc::ClientContext context;
    return stub_->Step(&context, request, &reply_).error_code();
  }
  const v1::StepResponse& reply() const { return reply_; }

 private:
  std::unique_ptr<v1::PosewireService::Stub> stub_;
  v1::StepResponse reply_;
};

TEST(Replicas, ReadersAtTheOtherAreForwardedToTheOwner) {
  Replicas replicas;
  const auto writer = PatientClient(replicas[0].address());
  const auto reader = PatientClient(replicas[1].address());
  UploadWalker(*writer);
  Match match = Match::Create(*writer, "match");
  match.Step(Walkers(1, 2));
  const auto watch = reader->Watch(match.With());
  v1::WatchResponse update;
  ASSERT_TRUE(Must(watch->Next(&update)));
  EXPECT_THAT(update.entered(), ElementsAre(1, 2));

  const std::string hash = match.Steps(1);
  ASSERT_TRUE(Must(watch->Next(&update)));
  EXPECT_EQ(update.tick(), 2);
  EXPECT_EQ(Match(*reader, "match").Info().hash(), hash);
  EXPECT_EQ(Match(*reader, "match").Snapshot(), match.Snapshot());
  EXPECT_EQ(replicas[1].Metric("posewire_forwarded_calls_total{method=\"Watch\"}"), 1);
  EXPECT_EQ(replicas[1].Metric("posewire_sessions"), 0);

  // A new writer brings the session to its own replica, with the steps that no checkpoint has.
  EXPECT_EQ(Match(*reader, "match").Step().sequence(), 3);
  EXPECT_EQ(replicas.Owner(), 1);
  ASSERT_TRUE(Must(watch->Next(&update)));
  EXPECT_TRUE(update.resumed());
  EXPECT_EQ(update.tick(), 3);

  Must(writer->DeleteSession(match.With()));
  EXPECT_FALSE(Must(watch->Next(&update)));
}

TEST(Replicas, APlainClientStepsThroughEitherAndIsToldOfALoss) {
  Replicas replicas({"--checkpoint-interval", "3600"});
  {
    const auto maker = PatientClient(replicas[0].address());
    UploadWalker(*maker);
    Match::Create(*maker, "match");
  }
  PlainClient plain(replicas.address());
  for (int step = 1; step <= 6; ++step) ASSERT_EQ(plain.Step(), grpc::OK);
  EXPECT_EQ(plain.reply().sequence(), 6);
  EXPECT_FALSE(plain.reply().has_receipt());

  // After a drain there is nothing to do but call again.
  EXPECT_EQ(replicas[0].Stop(SIGTERM), 0);
  ASSERT_TRUE(Eventually([&] { return plain.Step() == grpc::OK; }));
  EXPECT_EQ(plain.reply().sequence(), 7);

  replicas[0].Start();
  replicas[1].Stop(SIGKILL);
  PlainClient survivor(replicas[0].address());
  grpc::StatusCode code = grpc::OK;
  ASSERT_TRUE(Eventually([&] { return (code = survivor.Step()) != grpc::UNAVAILABLE; }));
  EXPECT_EQ(code, grpc::DATA_LOSS);
  const uint64_t kept = Match(*PatientClient(replicas[0].address()), "match").Info().sequence();
  EXPECT_EQ(survivor.Step(kept + 1), grpc::OK);
}

TEST(Replicas, AMatchWaitsForAReplicaThatHasRoom) {
  Replicas replicas({"--max-sessions", "1"});
  const auto client = PatientClient(replicas.address());
  UploadWalker(*client);
  Match match = Match::Create(*client, "match");
  match.Steps(3);
  const int owner = replicas.Owner();
  RestartableServer& full = replicas[1 - owner];
  Match::Create(*PatientClient(full.address()), "other");

  replicas[owner].Stop(SIGKILL);
  auto step = std::async(std::launch::async, [&] { return match.Step(); });
  EXPECT_TRUE(
      Eventually([&] { return full.Metric("posewire_recoveries_total{kind=\"failed\"}") > 0; }));
  replicas[owner].Start();
  EXPECT_EQ(step.get().sequence(), 4);
}

TEST(Replicas, AMatchGoesOnWithoutRedisAndRefillsAnEmptyOne) {
  Replicas replicas({"--checkpoint-interval", "0.05"});
  const auto client = PatientClient(replicas.address());
  const auto local = NewInProcessClient();
  for (Client* either : {client.get(), local.get()}) {
    UploadWalker(*either);
    Match::Create(*either, "match").Step(Walkers(1, 2));
  }
  Match match(*client, "match");
  Match reference(*local, "match");
  RestartableServer& owner = replicas[replicas.Owner()];

  replicas.redis().Kill();
  EXPECT_EQ(match.Steps(5), reference.Steps(5));
  ASSERT_TRUE(Eventually([&] { return owner.Metric(kFailedCheckpoints) > 0; }));
  EXPECT_GT(owner.Metric("posewire_checkpoint_age_seconds"), 0);
  EXPECT_EQ(match.Steps(5), reference.Steps(5));

  replicas.redis().Restart();
  ASSERT_TRUE(Eventually([&] { return owner.Metric("posewire_checkpoint_age_seconds") == 0; }));
  replicas.redis().Command({"flushall"});
  ASSERT_TRUE(Eventually([&] { return Must(client->ListSessions({})).sessions_size() == 1; }));
  owner.Stop(SIGKILL);
  EXPECT_EQ(match.Steps(5), reference.Steps(5));
}

}  // namespace
}  // namespace posewire::test
