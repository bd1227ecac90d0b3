// The real server over its store: killed, out of disk, without Redis, and with a password.
#include <SQLiteCpp/Database.h>
#include <sys/resource.h>

#include <csignal>

#include "tests/support_server/match.h"
#include "tests/support_server/metrics.h"
#include "tests/support_server/server_process.h"
#include "tests/support_services/services.h"

namespace posewire::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::unique_ptr<Client> ImpatientClient(const ServerProcess& server) {
  return NewRemoteClient(server.address(), {.recovery_timeout = {}});
}

absl::Status UploadPaddedRig(Client& client, const std::string& name, int padding) {
  v1::CreateRigRequest request;
  request.set_name(name);
  *request.mutable_rig() = WalkerRig(padding);
  return client.UploadRig(request, nullptr).status();
}

// Past the limit the kernel fails its writes to files, as a full disk would.
void LimitFileSize(const ServerProcess& server, rlim_t bytes) {
  rlimit limit{};
  ASSERT_EQ(prlimit(server.pid(), RLIMIT_FSIZE, nullptr, &limit), 0);
  limit.rlim_cur = std::min(bytes, limit.rlim_max);
  ASSERT_EQ(prlimit(server.pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
}

double StoreErrors(const ServerProcess& server, const std::string& reason) {
  return Sample(Scrape(server), "posewire_store_errors_total{reason=\"" + reason + "\"}");
}

TEST(ProgramStore, EveryAcknowledgedUploadSurvivesAKill) {
  const ScratchDirectory data;
  const auto redis = RedisProcess::Start();
  for (const std::string& store : {std::string("sqlite"), redis->url()}) {
    std::map<std::string, std::string> acknowledged;
    for (int life = 1; life <= 4; ++life) {
      const auto server = Must(ServerProcess::Start({"--store", store, "--data-dir", data.path()}));
      const auto client = ImpatientClient(*server);
      for (const auto& [name, id] : acknowledged) {
        EXPECT_EQ(Must(client->GetGraph(Yaml("{graph: " + name + "}"))).id(), id) << store;
      }
      const std::string name = "walker-" + std::to_string(life);
      acknowledged[name] = UploadWalker(*client, name, std::to_string(life), life * 100'000).id();
      server->Signal(SIGKILL);
      if (store != "sqlite") redis->Restart();
    }
  }
}

TEST(ProgramStore, AFullDiskIsAnErrorAndAMetricWhileSessionsGoOn) {
  const auto server = Must(ServerProcess::Start({"--checkpoint-interval", "0.05"}));
  const auto client = ImpatientClient(*server);
  UploadWalker(*client);
  Match match = Match::Create(*client, "match");
  match.Step(Walkers(1, 2));
  EXPECT_EQ(StoreErrors(*server, "STORE_FULL"), 0);

  // Less than SQLite has written already, but enough for the log.
  LimitFileSize(*server, 20'000);
  EXPECT_THAT(
      Outcome(UploadPaddedRig(*client, "large", 1 << 20)),
      AllOf(StartsWith("RESOURCE_EXHAUSTED STORE_FULL"), HasSubstr("store.sqlite is full")));
  EXPECT_THAT(Outcome(client->GetRig(Yaml("{rig: large}"))), StartsWith("NOT_FOUND"));
  EXPECT_TRUE(Eventually([&] {
    match.Step();
    return Sample(Scrape(*server), "posewire_checkpoint_failures_total") > 0;
  }));
  match.Step("{character: 3, spawn: {graph: walker}}");
  EXPECT_GT(StoreErrors(*server, "STORE_FULL"), 0);
  EXPECT_THAT(server->Log(), HasSubstr("store failed"));

  LimitFileSize(*server, RLIM_INFINITY);
  EXPECT_EQ(Outcome(UploadPaddedRig(*client, "large", 1 << 20)), "OK");
  EXPECT_TRUE(
      Eventually([&] { return Sample(Scrape(*server), "posewire_checkpoint_age_seconds") == 0; }));
}

TEST(ProgramStore, AnAbsentRedisIsAnErrorAndAMetricWhileSessionsGoOn) {
  const auto redis = RedisProcess::Start();
  const auto server = Must(ServerProcess::Start({"--store", redis->url()}));
  const auto client = ImpatientClient(*server);
  const auto is_up = [&] { return Sample(Scrape(*server), "posewire_store_up") == 1; };
  UploadWalker(*client);
  Match match = Match::Create(*client, "match");
  EXPECT_TRUE(is_up());

  redis->Kill();
  EXPECT_THAT(Outcome(UploadPaddedRig(*client, "late", 10)),
              AllOf(StartsWith("UNAVAILABLE STORE_UNAVAILABLE"), HasSubstr(redis->address())));
  match.Step("{character: 1, spawn: {graph: walker}}");
  match.Steps(5);
  EXPECT_FALSE(is_up());
  EXPECT_GT(StoreErrors(*server, "STORE_UNAVAILABLE"), 0);

  ServerProcess second({"--store", redis->url()});
  EXPECT_EQ(second.Wait(), 1);
  EXPECT_THAT(second.Log(), AllOf(HasSubstr("--store"), HasSubstr("Connection refused")));

  redis->Restart();
  EXPECT_TRUE(Eventually(is_up));
  EXPECT_EQ(Outcome(UploadPaddedRig(*client, "late", 10)), "OK");
  EXPECT_THAT(server->Log(), AllOf(HasSubstr("store failed"), HasSubstr("store is back")));
}

TEST(ProgramStore, NoPasswordReachesTheLog) {
  const auto redis = RedisProcess::Start({"--requirepass", "secret-1"});
  const ScratchDirectory scratch;
  WriteFile(scratch.path() / "password", "secret-1\n");
  const std::string plain = "POSEWIRE_STORE=" + redis->url();
  for (const std::vector<std::string>& variables : std::vector<std::vector<std::string>>{
           {"POSEWIRE_STORE=redis://:secret-1@" + redis->address()},
           {plain, "POSEWIRE_STORE_PASSWORD=secret-1"},
           {plain, "POSEWIRE_STORE_PASSWORD_FILE=" + (scratch.path() / "password").string()}}) {
    const auto server = Must(ServerProcess::Start({"--log-level", "debug"}, variables));
    UploadWalker(*ImpatientClient(*server));
    EXPECT_THAT(server->Log(), AllOf(HasSubstr(redis->address()), Not(HasSubstr("secret"))));
  }
  for (const auto& [arguments, status] : std::vector<std::pair<std::vector<std::string>, int>>{
           {{"--store", "redis://:secret-2@" + redis->address()}, 1},
           {{"--store", "redis://:secret-1@127.0.0.1:port"}, 2},
           {{"--store", "redis://:secret-1@" + redis->address(), "--help"}, 0}}) {
    ServerProcess server(arguments);
    EXPECT_EQ(server.Wait(), status) << server.Log();
    EXPECT_THAT(server.Log(), AllOf(HasSubstr("--store"), Not(HasSubstr("secret-"))));
  }
}

TEST(ProgramStore, ADataDirectoryInUseOrOfANewerReleaseIsRefused) {
  const auto first = Must(ServerProcess::Start());
  const std::vector<std::string> same = {"--data-dir", first->data_dir(), "--store-timeout", "0.1"};
  ServerProcess second(same);
  EXPECT_EQ(second.Wait(), 1);
  EXPECT_THAT(second.Log(), HasSubstr("another server is using it"));

  first->Signal(SIGTERM);
  ASSERT_EQ(first->Wait(), 0);
  SQLite::Database((first->data_dir() / "store.sqlite").native(), SQLite::OPEN_READWRITE)
      .exec("PRAGMA user_version = 2");
  ServerProcess third(same);
  EXPECT_EQ(third.Wait(), 1);
  EXPECT_THAT(third.Log(), HasSubstr("needs a newer Posewire"));
}

TEST(ProgramStore, NoneWritesNothing) {
  const auto server = Must(ServerProcess::Start({"--store", "none"}));
  const auto client = ImpatientClient(*server);
  UploadWalker(*client);
  Match::Create(*client, "match").Step(Walkers(1, 2));
  EXPECT_FALSE(std::filesystem::exists(server->data_dir() / "store.sqlite"));
}

}  // namespace
}  // namespace posewire::test
