// A real server with a tokens file.
#include <csignal>
#include <map>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "server/access/tokens.h"
#include "tests/support_guard/raw_call.h"
#include "tests/support_guard/secrets.h"
#include "tests/support_server/match.h"
#include "tests/support_server/metrics.h"

namespace posewire::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// Stated here a second time, so that a change of role is never an accident.
std::map<std::string, Role> LeastRoles() {
  std::map<std::string, Role> roles = {{"Watch", Role::kWatcher}, {"ChangeWatch", Role::kWatcher}};
  for (const char* name : {"GetServerInfo", "GetRig", "ListRigs", "GetGraph", "ListGraphs",
                           "GetSession", "ListSessions", "Query", "Inspect", "SaveSnapshot",
                           "ListRecordings", "DownloadRecording"}) {
    roles[name] = Role::kReadOnly;
  }
  for (const char* name :
       {"CreateWatchToken", "CreateRig", "UploadRig", "NameRig", "CreateGraph", "UploadGraph",
        "NameGraph", "CreateSession", "DeleteSession", "Step", "StepStream", "StepBatch",
        "SetClock", "QueueCommands", "CheckpointSession", "ReleaseSession", "RestoreSnapshot",
        "StartRecording", "StopRecording"}) {
    roles[name] = Role::kWriter;
  }
  for (const char* name : {"DeleteRig", "DeleteGraph", "DeleteRecording"}) {
    roles[name] = Role::kAdmin;
  }
  return roles;
}

// Names the session `absent` if it names any.
std::string HarmlessRequest(const google::protobuf::MethodDescriptor& method) {
  const std::unique_ptr<google::protobuf::Message> request(
      google::protobuf::MessageFactory::generated_factory()
          ->GetPrototype(method.input_type())
          ->New());
  if (const auto* session = method.input_type()->FindFieldByName("session")) {
    request->GetReflection()->SetString(request.get(), session, "absent");
  }
  return request->SerializeAsString();
}

class TokensTest : public testing::Test {
 protected:
  TokensTest() {
    WriteFile(file(), ThreeTokens());
    server_ = StartAnother();
  }

  std::filesystem::path file() const { return scratch_.path() / "tokens"; }
  ServerProcess& server() const { return *server_; }

  std::unique_ptr<ServerProcess> StartAnother() const {
    return Must(ServerProcess::Start({"--tokens-file", file(), "--log-level", "debug"},
                                     {"GRPC_TRACE=all", "GRPC_VERBOSITY=debug"}));
  }

  std::unique_ptr<Client> With(const std::string& token) const {
    return NewRemoteClient(server_->address(), {.token = token});
  }

  std::string WatchToken(const std::string& request) const {
    return Must(With(kWriterToken)->CreateWatchToken(Yaml(request))).token();
  }

 private:
  ScratchDirectory scratch_;
  std::unique_ptr<ServerProcess> server_;
};

TEST_F(TokensTest, EveryCallRefusesAMissingWrongOrLesserToken) {
  const std::map<Role, std::string> tokens = {{Role::kWatcher, WatchToken("{session: absent}")},
                                              {Role::kReadOnly, kReaderToken},
                                              {Role::kWriter, kWriterToken},
                                              {Role::kAdmin, kAdminToken}};
  const std::string for_another_session = WatchToken("{session: another}");
  const std::string wrong = std::string(kAdminToken) + "0";
  const RawChannel channel = OpenRawChannel(server().address());
  const auto& service = *v1::ServerInfo::descriptor()->file()->service(0);
  const std::map<std::string, Role> least_roles = LeastRoles();
  EXPECT_EQ(least_roles.size(), service.method_count());

  for (int i = 0; i < service.method_count(); ++i) {
    const auto& method = *service.method(i);
    const std::string name(method.name());
    SCOPED_TRACE(name);
    ASSERT_TRUE(least_roles.contains(name)) << "give the new call a role in this test";
    const auto call = [&](const std::string& token) {
      return Outcome(CallOnce(channel, name, HarmlessRequest(method),
                              {.authorization = token.empty() ? "" : "Bearer " + token}));
    };
    EXPECT_THAT(call(""), StartsWith("UNAUTHENTICATED TOKEN_MISSING"));
    EXPECT_THAT(call(wrong), StartsWith("UNAUTHENTICATED TOKEN_INVALID"));
    EXPECT_THAT(call(for_another_session), StartsWith("PERMISSION_DENIED NOT_PERMITTED"));
    for (const auto& [role, token] : tokens) {
      if (role < least_roles.at(name)) {
        EXPECT_THAT(call(token), StartsWith("PERMISSION_DENIED NOT_PERMITTED")) << RoleName(role);
      } else {
        EXPECT_THAT(call(token), testing::ContainsRegex(
                                     "^(OK|NOT_FOUND|INVALID_ARGUMENT|DATA_LOSS FILE_CUT_OFF)"))
            << RoleName(role);
      }
    }
  }

  EXPECT_EQ(Sample(Scrape(server()), R"(posewire_access_denied_total{reason="TOKEN_INVALID"})"),
            service.method_count());
  const std::string log = server().Log();
  EXPECT_THAT(log, HasSubstr(R"("caller":"tools")"));
  for (const auto& [role, token] : tokens) {
    // The end of a watch token is its signature.
    EXPECT_FALSE(absl::StrContains(log, token.substr(token.size() - 16))) << RoleName(role);
  }
}

TEST_F(TokensTest, ACallIsRefusedBeforeItSendsAnything) {
  EXPECT_THAT(Outcome(RawCall(OpenRawChannel(server().address()), "CreateRig").Finish()),
              StartsWith("UNAUTHENTICATED"));
}

TEST_F(TokensTest, HealthNeedsNoToken) { EXPECT_EQ(Outcome(With("")->CheckHealth()), "OK"); }

TEST_F(TokensTest, AnOpenWatchEndsWhenItsTokenExpires) {
  const auto game = With(kWriterToken);
  UploadWalker(*game);
  const Match match = Match::Create(*game, "match", "tick_rate: 30");
  const v1::WatchToken token = Must(game->CreateWatchToken(match.With("lifetime: 2")));
  EXPECT_THAT(Outcome(CallOnce(OpenRawChannel(server().address()), "Watch",
                               v1::WatchRequest(match.With()).SerializeAsString(),
                               {.authorization = "Bearer " + token.token()})),
              StartsWith("UNAUTHENTICATED TOKEN_EXPIRED"));
  EXPECT_GE(std::chrono::system_clock::now().time_since_epoch(),
            std::chrono::seconds(token.expires_at()));
  EXPECT_THAT(Outcome(game->CreateWatchToken(match.With("lifetime: 86401"))),
              StartsWith("INVALID_ARGUMENT INVALID_FIELD lifetime"));
}

TEST_F(TokensTest, RotationNeedsNoRestartAndReachesOpenStreams) {
  const std::string next = "next-0123456789abcdef";
  const auto game = With(kWriterToken);
  UploadWalker(*game);
  Match match = Match::Create(*game, "match");
  match.Step();

  WriteFile(file(), ThreeTokens() + "game writer " + next);
  server().Signal(SIGHUP);
  ASSERT_TRUE(Eventually([&] { return With(next)->GetServerInfo().ok(); }));
  EXPECT_EQ(match.Step().tick(), 2);

  WriteFile(file(), absl::StrReplaceAll(ThreeTokens(), {{kWriterToken, next}}));
  ASSERT_TRUE(Eventually([&] {
    return !With(kWriterToken)->GetServerInfo().ok() && With(next)->GetServerInfo().ok();
  }));
  EXPECT_THAT(Outcome(match.TryStep()), StartsWith("UNAUTHENTICATED TOKEN_INVALID"));
  EXPECT_EQ(Must(With(next)->GetSession(match.With())).tick(), 2);
}

TEST_F(TokensTest, ABrokenFileChangesNothingAndAnEmptyOneAdmitsNobody) {
  const auto file_is = [&](double ok) {
    return Eventually([&] { return Sample(Scrape(server()), "posewire_tokens_file_ok") == ok; });
  };
  WriteFile(file(), std::string("ops ") + kAdminToken + " admin");
  ASSERT_TRUE(file_is(0));
  EXPECT_EQ(Outcome(With(kReaderToken)->GetServerInfo()), "OK");

  WriteFile(file(), "# Nobody.\n");
  ASSERT_TRUE(file_is(1));
  EXPECT_THAT(Outcome(With(kAdminToken)->GetServerInfo()), StartsWith("UNAUTHENTICATED"));
  EXPECT_THAT(Outcome(With("")->GetServerInfo()), StartsWith("UNAUTHENTICATED"));
  EXPECT_THAT(server().Log(), AllOf(HasSubstr("tokens: line 1: "), Not(HasSubstr(kAdminToken))));
}

TEST_F(TokensTest, AServerDoesNotStartWithoutUsableTokens) {
  WriteFile(file(), "");
  for (const auto& [path, cause] :
       std::map<std::string, std::string>{{file(), "has no tokens"},
                                          {file().parent_path(), "Is a directory"},
                                          {kAdminToken, "No such file"}}) {
    ServerProcess refused({"--tokens-file", path});
    EXPECT_EQ(refused.Wait(), 1);
    EXPECT_THAT(refused.Log(),
                AllOf(HasSubstr("--tokens-file"), HasSubstr(cause), Not(HasSubstr(kAdminToken))));
  }
  EXPECT_EQ(ServerProcess({"--tokens-file", ""}).Wait(), 2);
}

TEST_F(TokensTest, TheSdkRefusesATokenThatCannotBeSent) {
  EXPECT_THAT(Outcome(With("secret\n")->GetServerInfo()),
              AllOf(StartsWith("INVALID_ARGUMENT BAD_CREDENTIALS"), Not(HasSubstr("secret"))));
}

TEST(NoTokens, ThereAreNoWatchTokensEither) {
  const auto server = Must(ServerProcess::Start());
  EXPECT_THAT(Outcome(NewRemoteClient(server->address())->CreateWatchToken(Yaml("{session: a}"))),
              StartsWith("FAILED_PRECONDITION TOKENS_NOT_ENABLED"));
}

}  // namespace
}  // namespace posewire::test
