// Real servers with certificates from an authority of the test's own.
#include "tests/support_guard/secrets.h"
#include "tests/support_server/match.h"
#include "tests/support_server/metrics.h"
#include "tests/support_services/services.h"

namespace posewire::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class TlsTest : public testing::Test {
 protected:
  static std::unique_ptr<ServerProcess> StartWith(const Authority::Identity& identity,
                                                  std::vector<std::string> arguments = {}) {
    arguments.insert(arguments.end(), {"--tls-cert", identity.cert, "--tls-key", identity.key});
    return Must(ServerProcess::Start(arguments));
  }

  static std::string Greet(const ServerProcess& server, const RemoteOptions& options) {
    return Outcome(NewRemoteClient(server.address(), options)->GetServerInfo());
  }

  Authority& ours() { return ours_; }
  Authority& theirs() { return theirs_; }

 private:
  Authority ours_;
  Authority theirs_;
};

TEST_F(TlsTest, AClientMustUseItAndChecksTheServer) {
  const auto server = StartWith(ours().Issue("DNS:posewire,IP:127.0.0.1"));
  EXPECT_EQ(Greet(*server, {.tls_ca = ours().cert()}), "OK");
  EXPECT_EQ(Greet(*server, {.tls_ca = ours().cert(), .tls_server_name = "posewire"}), "OK");
  EXPECT_THAT(Greet(*server, {}), AllOf(StartsWith("UNAVAILABLE"), HasSubstr("may need TLS")));
  EXPECT_THAT(Greet(*server, {.tls = true}), HasSubstr("no trusted authority"));
  EXPECT_THAT(Greet(*server, {.tls_ca = theirs().cert()}), HasSubstr("no trusted authority"));
  EXPECT_THAT(Greet(*server, {.tls_ca = ours().cert(), .tls_server_name = "other"}),
              HasSubstr("for another name"));
}

TEST_F(TlsTest, AClientNeverFallsBackToPlaintext) {
  const auto server = Must(ServerProcess::Start());
  EXPECT_THAT(Greet(*server, {.tls_ca = ours().cert()}), StartsWith("UNAVAILABLE"));
  EXPECT_THAT(Greet(*server, {.tls_ca = "/nowhere/ca.pem"}),
              StartsWith("INVALID_ARGUMENT BAD_CREDENTIALS cannot read /nowhere/ca.pem"));
}

TEST_F(TlsTest, WithAClientAuthorityOnlyItsCertificatesGetIn) {
  const auto server = StartWith(ours().Issue(), {"--tls-client-ca", ours().cert()});
  const auto as = [&](const Authority::Identity& client) {
    return Greet(
        *server,
        {.tls_ca = ours().cert(), .tls_client_cert = client.cert, .tls_client_key = client.key});
  };
  EXPECT_EQ(as(ours().Issue("DNS:game")), "OK");
  EXPECT_THAT(as(theirs().Issue("DNS:game")), StartsWith("UNAVAILABLE"));
  EXPECT_THAT(as({}), StartsWith("UNAVAILABLE"));
}

TEST_F(TlsTest, ARenewedCertificateIsUsedWithoutARestart) {
  const Authority::Identity identity = ours().Issue();
  const auto server = StartWith(identity);
  const auto earlier = NewRemoteClient(server->address(), {.tls_ca = ours().cert()});
  ASSERT_EQ(Outcome(earlier->GetServerInfo()), "OK");

  const Authority::Identity renewed = theirs().Issue();
  std::filesystem::rename(renewed.cert, identity.cert);
  std::filesystem::rename(renewed.key, identity.key);
  EXPECT_TRUE(Eventually([&] { return Greet(*server, {.tls_ca = theirs().cert()}) == "OK"; }));
  EXPECT_EQ(Outcome(earlier->GetServerInfo()), "OK");
}

TEST_F(TlsTest, UnusableFilesStopTheServerFromStarting) {
  const Authority::Identity first = ours().Issue();
  const Authority::Identity second = ours().Issue();
  for (const auto& [arguments, cause] : std::map<std::vector<std::string>, std::string>{
           {{"--tls-cert", first.cert}, "both --tls-cert and --tls-key"},
           {{"--tls-client-ca", ours().cert()}, "both --tls-cert and --tls-key"},
           {{"--tls-cert", first.cert, "--tls-key", second.key}, "is not the key of"},
           {{"--tls-cert", first.key, "--tls-key", first.cert}, "holds no certificate"},
           {{"--tls-cert", first.cert, "--tls-key", first.cert}, "holds no unencrypted key"},
           {{"--tls-cert", first.cert, "--tls-key", first.key, "--tls-client-ca", "/nowhere"},
            "cannot read /nowhere: No such file"}}) {
    ServerProcess server(arguments);
    EXPECT_EQ(server.Wait(), 1) << cause;
    EXPECT_THAT(server.Log(), HasSubstr(cause));
  }
}

TEST_F(TlsTest, TheHealthListenerSpeaksPlaintextAndServesNothingElse) {
  const std::string health = "127.0.0.1:" + std::to_string(FreePort());
  const auto server =
      StartWith(ours().Issue(), {"--tls-client-ca", ours().cert(), "--health-listen", health});
  const auto probe = NewRemoteClient(health);
  EXPECT_EQ(Outcome(probe->CheckHealth()), "OK");
  EXPECT_THAT(Outcome(probe->ListSessions({})), StartsWith("UNIMPLEMENTED"));
}

TEST_F(TlsTest, AReplicaRelaysAPlayersWatchOverMutualTls) {
  const auto redis = RedisProcess::Start();
  const ScratchDirectory scratch;
  WriteFile(scratch.path() / "tokens", ThreeTokens());
  const Authority::Identity identity = ours().Issue("DNS:posewire");
  const std::vector<std::string> arguments = {
      "--store",         redis->url(),  "--tokens-file",   scratch.path() / "tokens",
      "--tls-client-ca", ours().cert(), "--tls-peer-name", "posewire"};
  const auto owner = StartWith(identity, arguments);
  const auto other = StartWith(identity, arguments);
  const Authority::Identity client = ours().Issue("DNS:game");
  const auto connect = [&](const ServerProcess& server, const std::string& token) {
    return NewRemoteClient(server.address(), {.token = token,
                                              .tls_ca = ours().cert(),
                                              .tls_client_cert = client.cert,
                                              .tls_client_key = client.key,
                                              .tls_server_name = "posewire"});
  };
  const auto game = connect(*owner, kWriterToken);
  UploadWalker(*game);
  Match match = Match::Create(*game, "match");
  match.Step(Walkers(1, 1));

  const auto player = connect(*other, Must(game->CreateWatchToken(match.With())).token());
  const auto watch = player->Watch(match.With());
  v1::WatchResponse update;
  ASSERT_TRUE(Must(watch->Next(&update)));
  match.Step();
  ASSERT_TRUE(Must(watch->Next(&update)));
  EXPECT_EQ(update.tick(), 2);
  EXPECT_EQ(Sample(Scrape(*other), R"(posewire_forwarded_calls_total{method="Watch"})"), 1);
  Must(game->DeleteSession(match.With()));
  EXPECT_FALSE(Must(watch->Next(&update)));
}

}  // namespace
}  // namespace posewire::test
