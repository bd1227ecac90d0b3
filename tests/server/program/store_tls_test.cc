// A real server on a real Redis that speaks TLS.
#include "tests/support_guard/secrets.h"
#include "tests/support_server/match.h"
#include "tests/support_services/services.h"

namespace posewire::test {
namespace {

class StoreTlsTest : public testing::Test {
 protected:
  // Its certificate names `names`, and it asks its clients for one if `mutual` is "yes".
  void StartRedis(const std::string& names, const std::string& mutual) {
    const auto [cert, key] = authority_.Issue(names);
    redis_ = RedisProcess::Start({"--tls-port", port_, "--tls-cert-file", cert, "--tls-key-file",
                                  key, "--tls-ca-cert-file", authority_.cert(),
                                  "--tls-auth-clients", mutual});
  }

  RedisProcess& redis() const { return *redis_; }
  Authority& authority() { return authority_; }
  std::string Url(const std::string& host) const { return "rediss://" + host + ":" + port_; }

  std::vector<std::string> Trusting(const std::string& host) const {
    return {"--store", Url(host), "--store-tls-ca", authority_.cert()};
  }

  static void ExpectRefusal(const std::vector<std::string>& arguments, const std::string& why) {
    ServerProcess server(arguments);
    EXPECT_EQ(server.Wait(), 1);
    EXPECT_THAT(server.Log(), testing::ContainsRegex(why));
  }

 private:
  Authority authority_;
  const std::string port_ = std::to_string(FreePort());
  std::unique_ptr<RedisProcess> redis_;
};

TEST_F(StoreTlsTest, ItKeepsALargeRigThereAndOutlastsARestartOfRedis) {
  StartRedis("IP:127.0.0.1,DNS:localhost", "no");
  const auto first = Must(ServerProcess::Start(Trusting("127.0.0.1")));
  const auto client = NewRemoteClient(first->address());
  v1::CreateRigRequest request;
  *request.mutable_rig() = WalkerRig(100'000);
  request.set_name("large");
  const std::string id = Must(client->UploadRig(request, nullptr)).id();

  redis().Restart();
  EXPECT_TRUE(Eventually([&] { return client->NameRig(Yaml("{rig: large, name: again}")).ok(); }));
  const auto second = Must(ServerProcess::Start(Trusting("localhost")));
  EXPECT_EQ(Must(NewRemoteClient(second->address())->GetRig(Yaml("{rig: again}"))).id(), id);
}

TEST_F(StoreTlsTest, ACertificateMustBeVouchedForAndNameTheHost) {
  StartRedis("DNS:cache", "no");
  ExpectRefusal({"--store", Url("127.0.0.1")}, "certificate is not trusted");
  ExpectRefusal(Trusting("127.0.0.1"), "not trusted: IP address mismatch");
  ExpectRefusal(Trusting("localhost"), "not trusted: hostname mismatch");
}

TEST_F(StoreTlsTest, ItShowsItsOwnCertificateWhenAsked) {
  StartRedis("IP:127.0.0.1", "yes");
  std::vector<std::string> arguments = Trusting("127.0.0.1");
  ExpectRefusal(arguments, "--store: .*rediss://127");
  const auto [cert, key] = authority().Issue();
  arguments.insert(arguments.end(), {"--store-tls-cert", cert});
  ExpectRefusal(arguments, "go together");
  arguments.insert(arguments.end(), {"--store-tls-key", key});
  EXPECT_EQ(Outcome(ServerProcess::Start(arguments)), "OK");
}

TEST_F(StoreTlsTest, AMixUpWithPlaintextIsNamed) {
  StartRedis("IP:127.0.0.1", "no");
  ExpectRefusal({"--store", redis().url(), "--store-tls-ca", authority().cert()},
                "must be a rediss:// URL");
  ExpectRefusal({"--store", "rediss://" + redis().address(), "--store-timeout", "0.5"},
                "no TLS handshake");
  ExpectRefusal({"--store", Url("127.0.0.1"), "--store-tls-ca", "absent.pem"},
                "cannot use absent.pem: No such file");
}

}  // namespace
}  // namespace posewire::test
