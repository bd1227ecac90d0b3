// Follows docs/tutorial.md. Each `sh` block is run, and must print what the `text` block after it
// shows. Each `yaml` block must be part of a file that has been written by then.

#include <gmock/gmock.h>

#include <regex>
#include <sstream>

#include "absl/strings/str_replace.h"
#include "tests/end_to_end/manual.h"
#include "tests/end_to_end/shell.h"

namespace posewire {
namespace {

using testing::HasSubstr;

// In `shown`, "..." stands for any lines, or within a line for any part of it.
testing::AssertionResult Shows(const std::string& printed, const std::string& shown) {
  std::istringstream printed_lines(printed);
  std::istringstream shown_lines(shown);
  bool skipping = false;
  std::string line;
  for (std::string wanted; std::getline(shown_lines, wanted);) {
    if (wanted.find_first_not_of(" .") == std::string::npos && wanted.ends_with("...")) {
      skipping = true;
      continue;
    }
    const std::string escaped =
        std::regex_replace(wanted, std::regex(R"([\\^$.|?*+()\[\]{}])"), R"(\$&)");
    const std::regex pattern(absl::StrReplaceAll(escaped, {{R"(\.\.\.)", ".*"}}));
    bool found = false;
    while (!found && std::getline(printed_lines, line)) {
      found = std::regex_match(line, pattern);
      if (!skipping) break;
    }
    if (!found) return testing::AssertionFailure() << "no line " << wanted << "\nin\n" << printed;
    skipping = false;
  }
  if (skipping || !std::getline(printed_lines, line)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "it goes on with " << line;
}

using Tutorial = ShellTest;

TEST_F(Tutorial, ItsCommandsPrintWhatItSays) {
  StartServer();
  std::string printed;
  int outputs_checked = 0;
  for (const auto& [language, text] : FencedBlocks("tutorial.md")) {
    if (language == "text") {
      EXPECT_TRUE(Shows(printed, text));
      ++outputs_checked;
    } else if (language == "yaml") {
      EXPECT_THAT(Output("cat tutorial/*.yaml"), HasSubstr(text));
    } else if (text.starts_with("posewire-server")) {
      EXPECT_EQ(text, "posewire-server\n") << "The test's own server stands in for this one.";
    } else if (text.starts_with("posewire view")) {
      // It serves until it is stopped.
      EXPECT_THAT(
          Output("cd tutorial\ncoproc { exec " + text +
                 "}\ntrap \"kill $COPROC_PID; wait\" EXIT\n" + "grep -m 1 http <&${COPROC[0]}"),
          HasSubstr("http://127.0.0.1:"));
    } else {
      printed = Output("mkdir -p tutorial; cd tutorial\n" + text);
    }
  }
  EXPECT_GE(outputs_checked, 5);
}

TEST(TutorialOutput, IsHeldToEveryLineShown) {
  EXPECT_TRUE(Shows("a\nb (1)\nc\nd\n", "a\nb (...)\n  ...\nd\n"));
  EXPECT_FALSE(Shows("a\nb\nc\n", "a\nc\n"));
  EXPECT_FALSE(Shows("a\nb\n", "a\n"));
  EXPECT_FALSE(Shows("1x5\n", "1.5\n"));
}

}  // namespace
}  // namespace posewire
