// The list of reasons, against the manual.

#include <gmock/gmock.h>

#include <fstream>
#include <map>
#include <regex>
#include <string>

#include "core/base/status.h"

namespace posewire {
namespace {

// Each reason of the manual's table, with the code that it stands under.
std::map<std::string, std::string> ReasonsInTheManual() {
  std::ifstream manual(POSEWIRE_DOCS_DIR "/api.md");
  std::string line;
  while (std::getline(manual, line) && !line.starts_with("| Code | Reason |")) {
  }
  const std::regex row(R"(\| (?:`?([^|`]+)`? )?\| ([^|]+) \|.*)");
  const std::regex name("[A-Z_]+");
  std::map<std::string, std::string> reasons;
  std::string code;
  for (std::smatch cells; std::getline(manual, line) && std::regex_match(line, cells, row);) {
    if (cells[1].matched) code = cells[1];
    for (std::sregex_iterator found(cells[2].first, cells[2].second, name), end; found != end;
         ++found) {
      reasons[found->str()] = code;
    }
  }
  return reasons;
}

TEST(Reasons, TheManualHasThoseOfTheApiUnderTheirCodes) {
  std::map<std::string, std::string> listed = ReasonsInTheManual();
#define POSEWIRE_REASON(enumerator, text, code) Reason::enumerator,
  for (const Reason reason : {POSEWIRE_API_REASONS(POSEWIRE_REASON)}) {
    const v1::Error error = ToError(Failure(reason, "", ""));
    EXPECT_THAT(listed[error.reason()], testing::AnyOf(error.code(), "By cause")) << error.reason();
    listed.erase(error.reason());
  }
#undef POSEWIRE_REASON
  EXPECT_THAT(listed, testing::IsEmpty());
}

}  // namespace
}  // namespace posewire
