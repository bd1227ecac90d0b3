// The warning about an open port, which is checked without opening one, and names in the log.
#include "server/rpc/guard.h"
#include "server/telemetry/log.h"
#include "server/telemetry/telemetry.h"
#include "tests/support_guard/secrets.h"
#include "tests/support_server/match.h"

namespace posewire::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string WarningFor(const std::string& host, const AccessOptions& options) {
  Telemetry telemetry;
  const auto guard = Must(Guard::Open(options, Quota(), telemetry));
  testing::internal::CaptureStderr();
  guard->WarnIfExposed({host, 50051});
  return testing::internal::GetCapturedStderr();
}

TEST(Exposure, BeyondLoopbackItTakesBothTlsAndACheckOfCallersToBeQuiet) {
  const ScratchDirectory scratch;
  const std::filesystem::path tokens = scratch.path() / "tokens";
  WriteFile(tokens, ThreeTokens());
  Authority authority;
  const auto [cert, key] = authority.Issue();

  for (const char* host : {"127.0.0.1", "127.1.2.3", "::1"}) EXPECT_EQ(WarningFor(host, {}), "");
  const auto open = AllOf(HasSubstr(R"("level":"warning")"), HasSubstr("INSECURE"),
                          HasSubstr("without authentication"));
  EXPECT_THAT(WarningFor("0.0.0.0", {}), open);
  EXPECT_THAT(WarningFor("::", {.tls = {cert, key}}), open);
  EXPECT_THAT(WarningFor("0.0.0.0", {.tokens_file = tokens}), HasSubstr("without TLS"));
  EXPECT_EQ(WarningFor("0.0.0.0", {.tokens_file = tokens, .tls = {cert, key}}), "");
  EXPECT_EQ(WarningFor("0.0.0.0", {.tls = {cert, key, authority.cert()}}), "");
}

TEST(Exposure, ALoggedValueIsValidTextThatCannotActOnATerminalOrAParser) {
  // NOLINTNEXTLINE(misc-misleading-bidirectional)
  const std::string name = "é\"\\\n\x1b[2J\xc2\x9b\xe2\x80\xa8\xe2\x80\xae\xff\xc3";
  EXPECT_EQ(FormatLogFields(LogFormat::kText, "m", {{"session", name}}),
            R"(message="m" session="\u00e9\"\\\n\u001b[2J\u009b\u2028\u202e\ufffd\ufffd")");
}

}  // namespace
}  // namespace posewire::test
