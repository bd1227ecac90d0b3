// Limits as an operator reads and sets them.
#include "engine/limits/limits.h"
#include "tests/server/limits/limited_server.h"

namespace posewire::test {
namespace {

TEST(LimitSettings, TheManualStatesEveryLimitWithItsReason) {
  const std::string manual = ReadFile(POSEWIRE_DOCS_DIR "/limits.md");
  for (const LimitSpec& spec : AllLimits()) {
    const size_t row = manual.find("\n| `" + std::string(spec.id.name) + "` |");
    ASSERT_NE(row, std::string::npos) << spec.id.name;
    EXPECT_THAT(manual.substr(row, manual.find('\n', row + 1) - row),
                testing::HasSubstr(ReasonText(spec.id.reason)));
  }
}

TEST(LimitSettings, SizesTakeUnitsAndNothingElsePassesForANumber) {
  const LimitSpec& bytes = SpecOf(&Limits::message_bytes);
  EXPECT_EQ(Must(bytes.Parse("1")), 1);
  EXPECT_EQ(Must(bytes.Parse("3MiB")), 3 << 20);
  for (const char* text : {"", "0", "-1", "1.5", "3MB", "MiB", "2GiB", "17179869185GiB", " 1"}) {
    EXPECT_FALSE(bytes.Parse(text).ok()) << text;
  }
  EXPECT_FALSE(SpecOf(&Limits::bones).Parse("1KiB").ok());
}

TEST(LimitSettings, EachIsAVariableTooAndOneOutOfRangeIsWrongUsage) {
  const auto server = Must(ServerProcess::Start({}, {"POSEWIRE_MAX_MEMORY_BYTES=400MiB"}));
  const std::string page = Scrape(*server);
  EXPECT_EQ(Sample(page, R"(posewire_limit_bytes{limit="max-session-memory-bytes"})"), 50 << 20);
  EXPECT_EQ(Sample(page, R"(posewire_limit_refusals_total{limit="max-bones"})"), 0);

  ServerProcess refused({"--max-bones", "4097"});
  EXPECT_EQ(refused.Wait(), 2);
  EXPECT_THAT(refused.Log(),
              testing::HasSubstr("--max-bones: \"4097\" is not a whole number from"));
}

}  // namespace
}  // namespace posewire::test
