// The tokens file's format, and what the authorizer makes of tokens.
#include "server/access/tokens.h"

#include "absl/strings/str_replace.h"
#include "server/access/authorizer.h"
#include "tests/support_guard/secrets.h"
#include "tests/support_server/match.h"

namespace posewire::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::string Admission(const std::string& file, const std::string& header, Role needed) {
  Authorizer authorizer;
  authorizer.SetTokens(Must(Tokens::Parse(file)));
  Principal principal;
  return Outcome(authorizer.Admit(header, needed, principal));
}

std::string WatchTokenUntil(int64_t expires_at) {
  return MakeWatchToken(*Must(Tokens::Parse(ThreeTokens())).Find(kWriterToken),
                        {"match.1/é", expires_at, 77});
}

constexpr int64_t kYear3000 = 32'503'680'000;

TEST(Tokens, AFileMayBeSavedAsEditorsDo) {
  const Tokens tokens = Must(
      Tokens::Parse("\xef\xbb\xbf# Who may call\r\n\r\n  ops\tadmin   0123456789#bcdef # old\r\n"
                    "game writer fedcba9876543210"));
  ASSERT_EQ(tokens.holders().size(), 2);
  EXPECT_EQ(tokens.Find("0123456789#bcdef")->name, "ops");
  EXPECT_EQ(tokens.Find("fedcba9876543210")->role, Role::kWriter);
  for (const char* near : {"", "fedcba987654321", "fedcba98765432100", "FEDCBA9876543210"}) {
    EXPECT_EQ(tokens.Find(near), nullptr) << near;
  }
}

TEST(Tokens, AFaultNamesItsLineAndQuotesNothing) {
  for (const char* line : {"secret-secret-secret", "admin secret-secret-secret",
                           "ops secret-secret-secret admin", "secret-secret-secret admin ops",
                           "ops admin secret-secret-secret more", "ops admin secret-15-chars",
                           "ops admin secret-secret-sécret", "again writer secret-of-line-one"}) {
    EXPECT_THAT(Outcome(Tokens::Parse(std::string("ops admin secret-of-line-one\n") + line)),
                AllOf(HasSubstr("line 2: "), Not(HasSubstr("secret"))))
        << line;
  }
  EXPECT_THAT(Outcome(Tokens::Parse(std::string_view("o\0p\0s\0", 6))), HasSubstr("UTF-8"));
}

TEST(Authorizer, TheSchemeIsBearerInAnyCase) {
  const std::string token = kAdminToken;
  EXPECT_EQ(Admission(ThreeTokens(), "bearer  " + token, Role::kAdmin), "OK");
  for (const std::string& header : {token, "Basic " + token, std::string("Bearer")}) {
    EXPECT_THAT(Admission(ThreeTokens(), header, Role::kWatcher),
                AllOf(StartsWith("UNAUTHENTICATED TOKEN_MISSING"), Not(HasSubstr(token))));
  }
}

TEST(Authorizer, AWatchTokenWithAnyCharacterChangedIsRefused) {
  const std::string token = WatchTokenUntil(kYear3000);
  ASSERT_EQ(Admission(ThreeTokens(), "Bearer " + token, Role::kWatcher), "OK");
  EXPECT_NE(WatchTokenUntil(kYear3000), token);
  for (size_t i = 0; i < token.size(); ++i) {
    std::string changed = token;
    changed[i] = changed[i] == '1' ? '2' : '1';
    for (const std::string& wrong : {changed, token.substr(0, i), token + token.substr(i)}) {
      ASSERT_THAT(Admission(ThreeTokens(), "Bearer " + wrong, Role::kWatcher),
                  StartsWith("UNAUTHENTICATED TOKEN_INVALID"))
          << wrong;
    }
  }
}

TEST(Authorizer, AWatchTokenLastsUntilItExpiresOrItsIssuerMayNoLongerIssueIt) {
  EXPECT_THAT(Admission(ThreeTokens(), "Bearer " + WatchTokenUntil(1), Role::kWatcher),
              StartsWith("UNAUTHENTICATED TOKEN_EXPIRED"));
  const auto after = [](const char* from, const char* to) {
    return Admission(absl::StrReplaceAll(ThreeTokens(), {{from, to}}),
                     "Bearer " + WatchTokenUntil(kYear3000), Role::kWatcher);
  };
  EXPECT_EQ(after("game ", "renamed "), "OK");
  EXPECT_THAT(after("game ", "# "), HasSubstr("TOKEN_INVALID"));
  EXPECT_THAT(after("game writer", "game read-only"), HasSubstr("TOKEN_INVALID"));
}

}  // namespace
}  // namespace posewire::test
