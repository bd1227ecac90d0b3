// A server that listens on every interface. It is only ever called over loopback.
#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "tests/support_guard/secrets.h"
#include "tests/support_server/match.h"

namespace posewire::test {
namespace {

using std::filesystem::perms;
using testing::HasSubstr;
using testing::StartsWith;

class DefaultTokenTest : public testing::Test {
 protected:
  std::filesystem::path Path(const std::string& name) const { return scratch_.path() / name; }
  std::filesystem::path file() const { return Path("data") / "token"; }
  std::string Token() const { return std::string(absl::StripAsciiWhitespace(ReadFile(file()))); }

  std::vector<std::string> Exposed(std::vector<std::string> more = {}) const {
    more.insert(more.end(), {"--listen", "0.0.0.0:0", "--data-dir", Path("data")});
    return more;
  }

  static std::string Call(const ServerProcess& server, const RemoteOptions& options = {}) {
    const std::string address = absl::StrReplaceAll(server.address(), {{"0.0.0.0", "127.0.0.1"}});
    return Outcome(NewRemoteClient(address, options)->ListSessions({}));
  }

 private:
  ScratchDirectory scratch_;
};

TEST_F(DefaultTokenTest, ItMakesOneKeepsItAndSaysWhere) {
  auto server = Must(ServerProcess::Start(Exposed()));
  const std::string token = Token();
  EXPECT_EQ(token.size(), 64);
  EXPECT_EQ(std::filesystem::status(file()).permissions(), perms::owner_read | perms::owner_write);
  EXPECT_THAT(server->Log(), HasSubstr(file().string()));
  EXPECT_THAT(server->Log(), testing::Not(HasSubstr(token)));
  EXPECT_THAT(Call(*server), StartsWith("UNAUTHENTICATED TOKEN_MISSING"));
  EXPECT_EQ(Call(*server, {.token = token}), "OK");

  server.reset();
  server = Must(ServerProcess::Start(Exposed()));
  EXPECT_EQ(Call(*server, {.token = token}), "OK");

  server.reset();
  std::filesystem::remove(file());
  server = Must(ServerProcess::Start(Exposed()));
  EXPECT_THAT(Call(*server, {.token = token}), StartsWith("UNAUTHENTICATED TOKEN_INVALID"));
  EXPECT_EQ(Call(*server, {.token = Token()}), "OK");
}

TEST_F(DefaultTokenTest, AWebSocketBeyondLoopbackNeedsOneToo) {
  const auto server = Must(ServerProcess::Start(
      {"--websocket-listen", "0.0.0.0:0", "--websocket-origin", "*", "--data-dir", Path("data")}));
  EXPECT_THAT(Call(*server), StartsWith("UNAUTHENTICATED TOKEN_MISSING"));
  EXPECT_EQ(Call(*server, {.token = Token()}), "OK");
}

TEST_F(DefaultTokenTest, AWebSocketNeedsItsOriginsAndCannotGoAroundClientCertificates) {
  const auto refusal = [](std::vector<std::string> flags) {
    flags.insert(flags.end(), {"--websocket-listen", "127.0.0.1:0"});
    ServerProcess server(flags);
    EXPECT_EQ(server.Wait(), 2);
    return server.Log();
  };
  EXPECT_THAT(refusal({}), HasSubstr("needs --websocket-origin"));
  for (const char* origin : {"game.example", "https://*.example", "https://game.example/play"}) {
    EXPECT_THAT(refusal({"--websocket-origin", origin}), HasSubstr("origins such as"));
  }
  EXPECT_THAT(refusal({"--websocket-origin", "*", "--tls-client-ca", "ca.pem"}),
              HasSubstr("needs --tokens-file"));
}

TEST_F(DefaultTokenTest, TlsAloneChecksNobodySoItStillNeedsOne) {
  Authority authority;
  const auto [cert, key] = authority.Issue();
  const auto server = Must(ServerProcess::Start(Exposed({"--tls-cert", cert, "--tls-key", key})));
  EXPECT_THAT(Call(*server, {.tls_ca = authority.cert()}), StartsWith("UNAUTHENTICATED"));
  EXPECT_EQ(Call(*server, {.token = Token(), .tls_ca = authority.cert()}), "OK");
}

TEST_F(DefaultTokenTest, NoneIsMadeOnLoopbackOrBesideAnotherCheck) {
  for (const char* listen : {"127.0.0.1:0", "localhost:0"}) {
    EXPECT_EQ(Call(*Must(ServerProcess::Start({"--listen", listen, "--data-dir", Path("data")}))),
              "OK");
  }
  WriteFile(Path("tokens"), ThreeTokens());
  EXPECT_EQ(Call(*Must(ServerProcess::Start(Exposed({"--tokens-file", Path("tokens")}))),
                 {.token = kReaderToken}),
            "OK");
  Authority authority;
  const auto [cert, key] = authority.Issue();
  EXPECT_EQ(Call(*Must(ServerProcess::Start(Exposed(
                     {"--tls-cert", cert, "--tls-key", key, "--tls-client-ca", authority.cert()}))),
                 {.tls_ca = authority.cert(), .tls_client_cert = cert, .tls_client_key = key}),
            "OK");
  EXPECT_FALSE(std::filesystem::exists(file()));
}

TEST_F(DefaultTokenTest, OnlyTheFlagOptsOut) {
  EXPECT_EQ(Call(*Must(ServerProcess::Start(Exposed({"--allow-anonymous"})))), "OK");
  EXPECT_EQ(Call(*Must(ServerProcess::Start(Exposed(), {"POSEWIRE_ALLOW_ANONYMOUS=true"}))), "OK");
  EXPECT_THAT(Call(*Must(ServerProcess::Start(Exposed(), {"POSEWIRE_ALLOW_ANONYMOUS=false"}))),
              StartsWith("UNAUTHENTICATED"));
  EXPECT_EQ(ServerProcess({"--allow-anonymous", "--tokens-file", Path("tokens")}).Wait(), 2);
}

TEST_F(DefaultTokenTest, WithAnUnusableFileItDoesNotStart) {
  std::filesystem::create_directories(Path("data"));
  for (const char* contents : {"", "short\n", "ops admin 0123456789abcdef\n"}) {
    WriteFile(file(), contents);
    ServerProcess server(Exposed());
    EXPECT_EQ(server.Wait(), 1);
    EXPECT_THAT(server.Log(), HasSubstr(file().string() + " must hold one word"));
  }
}

}  // namespace
}  // namespace posewire::test
