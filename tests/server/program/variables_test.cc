// No environment variable of the server is passed over in silence.
#include <set>

#include "absl/strings/str_split.h"
#include "tests/support_server/match.h"
#include "tests/support_server/server_process.h"

namespace posewire::test {
namespace {

std::set<std::string> VariablesInHelp() {
  ServerProcess server({"--help"});
  EXPECT_EQ(server.Wait(), 0);
  const std::vector<std::string> words = absl::StrSplit(server.Log(), absl::ByAnyChar(" \n:)="));
  std::set<std::string> variables;
  for (const std::string& word : words) {
    if (word.starts_with("POSEWIRE_")) variables.insert(word);
  }
  return variables;
}

void ExpectWrongUsage(const std::string& variable, const std::string& value) {
  ServerProcess server({}, {variable + "=" + value});
  EXPECT_EQ(server.Wait(), 2) << variable;
  EXPECT_THAT(server.Log(), testing::HasSubstr(variable));
}

TEST(Variables, EachIsRefusedByNameIfItIsEmpty) {
  const std::set<std::string> variables = VariablesInHelp();
  EXPECT_THAT(variables, testing::IsSupersetOf({"POSEWIRE_TOKENS_FILE", "POSEWIRE_TLS_CLIENT_CA",
                                                "POSEWIRE_STORE_PASSWORD"}));
  for (const std::string& variable : variables) ExpectWrongUsage(variable, "");
}

TEST(Variables, EachKindIsRefusedByNameIfItIsInvalid) {
  for (const std::string name : {"ALLOW_ANONYMOUS", "LISTEN", "METRICS_LISTEN", "STORE", "SIMD",
                                 "WORKERS", "LOG_LEVEL", "STORE_TIMEOUT", "MAX_SESSIONS"}) {
    ExpectWrongUsage("POSEWIRE_" + name, "maybe");
  }
}

TEST(Variables, OffUndoesThePreloadOfAnImage) {
  EXPECT_EQ(Outcome(ServerProcess::Start({}, {"POSEWIRE_PRELOAD=off"})), "OK");
}

}  // namespace
}  // namespace posewire::test
