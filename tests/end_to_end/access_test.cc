// The command line against a server with TLS and tokens.
#include <gmock/gmock.h>

#include "tests/end_to_end/shell.h"

namespace posewire {
namespace {

using testing::HasSubstr;

class AccessTest : public ShellTest {
 protected:
  // As in docs/security.md.
  AccessTest() {
    Output(R"sh(
openssl req -x509 -noenc -newkey ec -pkeyopt ec_paramgen_curve:P-256 -days 365 \
  -subj /CN=posewire -addext subjectAltName=DNS:localhost,IP:127.0.0.1 -keyout tls.key -out tls.crt
openssl rand -hex 32 > game.token
echo "game writer $(cat game.token)" > tokens)sh");
  }

  void StartGuarded(std::vector<std::string> arguments = {}) {
    arguments.insert(arguments.end(), {"--tls-cert", Path("tls.crt"), "--tls-key", Path("tls.key"),
                                       "--tokens-file", Path("tokens")});
    StartServer(arguments);
  }
};

TEST_F(AccessTest, AWriterPlaysAScenarioWithFlagsOrVariables) {
  StartGuarded();
  const std::string run = "posewire run duel.yaml --server " + address();
  const std::string expected = Output("posewire run duel.yaml");
  EXPECT_EQ(Output(run + " --tls-ca tls.crt --token-file game.token"), expected);
  EXPECT_EQ(Output("POSEWIRE_TLS_CA=tls.crt POSEWIRE_TOKEN=$(cat game.token) " + run), expected);

  EXPECT_THAT(Refusal(run), HasSubstr("may need TLS"));
  EXPECT_THAT(Refusal(run + " --tls-ca tls.crt"), HasSubstr("needs a token"));
  EXPECT_THAT(Refusal(run + " --token-file absent.token"), HasSubstr("cannot read absent.token"));
  EXPECT_THAT(Refusal(run + " --token-file tokens"), HasSubstr("must be one word"));
  EXPECT_THAT(Refusal("POSEWIRE_TLS=maybe " + run, 2), HasSubstr("POSEWIRE_TLS must be"));
}

TEST_F(AccessTest, AnEmptyOrInvalidVariableIsWrongUsage) {
  for (const std::string name :
       {"SERVER", "TOKEN", "TOKEN_FILE", "TLS", "TLS_CA", "TLS_CLIENT_CERT", "TLS_CLIENT_KEY",
        "TLS_SERVER_NAME", "HEALTH_LISTEN", "DATA_DIR", "IMPORT_ALLOWANCE"}) {
    EXPECT_THAT(Refusal("POSEWIRE_" + name + "= posewire health", 2),
                HasSubstr("POSEWIRE_" + name + " is empty"));
  }
  EXPECT_THAT(Refusal("POSEWIRE_IMPORT_ALLOWANCE=lots posewire info hero.glb", 2),
              HasSubstr("POSEWIRE_IMPORT_ALLOWANCE must be a number"));
}

// As in the container.
TEST_F(AccessTest, BesideItsServerTheDemoFindsTheTokenThatTheServerMade) {
  StartServer({"--listen", "0.0.0.0:0", "--data-dir", Path("data")});
  const std::string port = address().substr(address().rfind(':'));
  const std::string demo = "posewire demo --server 127.0.0.1" + port;
  EXPECT_THAT(Refusal(demo), HasSubstr("needs a token"));
  EXPECT_THAT(Output("POSEWIRE_DATA_DIR=data " + demo), HasSubstr("over gRPC"));
  // Any address but the usual ones of loopback may be another machine's.
  EXPECT_THAT(Refusal("POSEWIRE_DATA_DIR=data posewire rigs list --server 127.0.0.2" + port),
              HasSubstr("needs a token"));
  Output("posewire rigs list --token-file data/token --server 127.0.0.2" + port);
}

TEST_F(AccessTest, OnlyARunThatCallsAServerReadsItsCredentials) {
  const std::string unreadable = "export POSEWIRE_TOKEN_FILE=absent.token\n";
  Output(unreadable + R"(
posewire run duel.yaml --snapshot a.pwsnap
posewire inspect duel.yaml
posewire inspect --snapshot a.pwsnap
posewire upload hero.glb hero.yaml --preload-dir preload)");
  EXPECT_THAT(Refusal(unreadable + "posewire view gone.glb"), HasSubstr("gone.glb"));

  for (const char* command : {"inspect --session a", "inspect duel.yaml --server $POSEWIRE_SERVER",
                              "view --session a", "upload hero.glb", "rigs list"}) {
    EXPECT_THAT(Refusal(unreadable + "posewire " + command), HasSubstr("absent.token")) << command;
  }
}

TEST_F(AccessTest, APlayerWatchesItsSessionAndNothingElse) {
  StartGuarded();
  const std::string tls = "export POSEWIRE_TLS_CA=tls.crt POSEWIRE_TOKEN_FILE=game.token\n";
  Output(tls + R"(
posewire upload hero.glb hero.yaml --name hero
posewire sessions create match --graph hero
posewire sessions token match --lifetime 1800 > player.token
posewire watch match --count 1 --token-file player.token)");
  EXPECT_THAT(Refusal(tls + "posewire sessions list --token-file player.token"),
              HasSubstr("can only watch"));
}

TEST_F(AccessTest, HealthNeedsNoTokenAndOnItsOwnPortNoCertificate) {
  StartGuarded({"--tls-client-ca", Path("tls.crt"), "--health-listen", "127.0.0.1:0"});
  const std::string log = server().Log();
  const size_t line = log.rfind('{', log.find("health_address"));
  const std::string health =
      nlohmann::json::parse(log.substr(line, log.find('\n', line) - line))["health_address"];
  EXPECT_EQ(Output("posewire health --tls-ca tls.crt --tls-client-cert tls.crt "
                   "--tls-client-key tls.key"),
            address() + " is serving\n");
  Refusal("posewire health --tls-ca tls.crt");
  EXPECT_EQ(Output("POSEWIRE_HEALTH_LISTEN=" + health + " posewire health"),
            health + " is serving\n");
}

}  // namespace
}  // namespace posewire
