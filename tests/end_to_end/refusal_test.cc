// Bad input and wrong usage: the exit status, and a message that names the cause.

#include <gmock/gmock.h>

#include "tests/end_to_end/shell.h"

namespace posewire {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Refusals : public ShellTest {
 protected:
  // What `run` says of a scenario that goes on, from line 3, with `rest`.
  std::string OfScenario(const std::string& rest) const {
    Write("s.yaml", "assets: hero.glb\ngraph: hero.yaml\n" + rest);
    return Refusal("posewire run s.yaml");
  }
};

TEST_F(Refusals, CutOffFiles) {
  Output("posewire run duel.yaml --record whole.pwrec --snapshot whole.pwsnap");
  Output(
      "head -c 5000 hero.glb >cut.glb; for x in pwrec pwsnap; do head -c 5000 whole.$x >cut.$x; "
      "done");
  Write("cut.json", R"({"assets": ["hero.glb"], "steps": [{"dt": 0.1)");
  const auto cut_off = [](const char* file) {
    return AllOf(HasSubstr(file), testing::ContainsRegex("cut off|ends before"));
  };
  EXPECT_THAT(Refusal("posewire info cut.glb"), cut_off("cut.glb"));
  EXPECT_THAT(Refusal("posewire run cut.json"), cut_off("cut.json:1:"));
  EXPECT_THAT(Refusal("posewire replay cut.pwrec"), cut_off("cut.pwrec"));
  EXPECT_THAT(Refusal("posewire inspect --snapshot cut.pwsnap"), cut_off("cut.pwsnap"));
}

TEST_F(Refusals, MissingAndMistakenFiles) {
  EXPECT_THAT(Refusal("posewire info gone.glb"), HasSubstr("gone.glb"));
  EXPECT_THAT(Refusal("posewire run gone.yaml"), HasSubstr("gone.yaml: No such file"));
  EXPECT_THAT(Refusal("posewire run ."), HasSubstr("Is a directory"));
  EXPECT_THAT(Refusal("posewire run hero.glb"), HasSubstr("not YAML or JSON"));
  EXPECT_THAT(Refusal("posewire run hero.yaml"), HasSubstr("a graph, not a scenario"));
  Write("s.yaml", "assets: [hero.glb, gone.fbx]\ngraph: gone.yaml\n");
  EXPECT_EQ(Refusal("posewire run s.yaml"),
            "s.yaml:1:20: assets[1]: there is no file gone.fbx\n"
            "s.yaml:2:8: graph: cannot read gone.yaml: No such file or directory\n");
  Write("s.yaml", "steps: []\n");
  EXPECT_THAT(Refusal("posewire run s.yaml"), AllOf(HasSubstr(" assets: "), HasSubstr(" graph: ")));
}

TEST_F(Refusals, UnknownNames) {
  EXPECT_THAT(Refusal("posewire pose hero.glb --clip wlak --time 0"),
              HasSubstr(R"(no clip "wlak"; did you mean "walk"?)"));
  EXPECT_THAT(Refusal("posewire pose hero.glb --clip walk --time 0 --bone haed"),
              HasSubstr("\"head\""));
  EXPECT_THAT(Refusal("posewire nodes blnd"), HasSubstr("\"blend\""));
  EXPECT_THAT(
      OfScenario("steps: {commands: [{spawn: {}}, {set: {sped: 1}}]}"),
      AllOf(HasSubstr("s.yaml:3:40: steps.commands[1].set.sped: "), HasSubstr("\"speed\"")));
  EXPECT_THAT(OfScenario("steps: {commands: {spawn: {graph: mian}}}"), HasSubstr("\"main\""));
  EXPECT_THAT(OfScenario("graphs: {name: main, graph: hero.yaml}"), HasSubstr("already a graph"));
}

TEST_F(Refusals, BadNumbers) {
  EXPECT_THAT(Refusal("posewire pose hero.glb --clip walk --time nan"),
              HasSubstr("--time: must be a finite number, not NaN"));
  EXPECT_THAT(OfScenario("steps: [{commands: {set: {speed: .nan}}}]"), HasSubstr("NaN"));
  EXPECT_THAT(OfScenario("steps: [{dt: -0.1}]"),
              AllOf(HasSubstr("s.yaml:3:14: steps[0].dt: "), HasSubstr("-0.1")));
  EXPECT_THAT(OfScenario("steps: [{repeat: 0}]"), HasSubstr("steps[0].repeat: must be at least 1"));
  EXPECT_THAT(OfScenario("options: {history: 99}"), HasSubstr("s.yaml:3:20: options.history: "));
  EXPECT_THAT(OfScenario("dt: -1"), HasSubstr("s.yaml:3:5: dt: "));
  EXPECT_THAT(
      OfScenario("steps: [{seconds: 1}, {dt: 1, seconds: 1, repeat: 2}, {dt: 1e-9, seconds: 9}]"),
      AllOf(HasSubstr("needs a dt"), HasSubstr("not both"), HasSubstr("more than")));
  EXPECT_THAT(Refusal("posewire pose hero.glb --clip walk --every 0"), HasSubstr("--every"));
  EXPECT_THAT(OfScenario("import: {unit: 0}"), HasSubstr("import.unit: must be above 0"));
}

TEST_F(Refusals, DeadServer) {
  for (const char* command :
       {"health", "sessions list", "sessions step a", "watch a", "upload hero.glb",
        "rigs delete a b", "run duel.yaml --server $POSEWIRE_SERVER",
        "pose hero.glb --clip walk --time 0 --server $POSEWIRE_SERVER"}) {
    EXPECT_THAT(Refusal(std::string("posewire ") + command), HasSubstr(address()));
  }
}

TEST_F(Refusals, OutputThatCannotBeWritten) {
  EXPECT_THAT(Refusal("posewire run duel.yaml >/dev/full"), HasSubstr("No space left"));
  EXPECT_THAT(Refusal("posewire run duel.yaml --record no/a.pwrec"), HasSubstr("no/a.pwrec"));
}

TEST_F(Refusals, ARefusedRunLeavesAnEarlierRecordingAlone) {
  Write("out/a.pwrec", "earlier");
  Write("s.yaml", "{assets: hero.glb, graph: hero.yaml, steps: [{dt: 1}, {dt: -1}]}");
  Refusal("posewire run s.yaml --record out/a.pwrec");
  EXPECT_EQ(Output("ls out; cat out/a.pwrec"), "a.pwrec\nearlier");
}

TEST_F(Refusals, WrongUsageIsStatusTwo) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "Usage: posewire COMMAND"},
      {"sessions", "Usage: posewire sessions COMMAND"},
      {"rnu duel.yaml", "did you mean \"run\"?"},
      {"session list", "did you mean \"sessions\"?"},
      {"sessions lst", "did you mean \"list\"?"},
      {"--json version", "--json must follow a command"},
      {"info", "FILE"},
      {"info hero.glb --jsno", "--jsno"},
      {"run duel.yaml duel.yaml", "posewire run --help"},
      {"run duel.yaml --simd mmx", "mmx"},
      {"run duel.yaml --server", "--server"},
      {"run duel.yaml --server ''", "--server"},
      {"pose hero.glb --time 0", "--clip"},
      {"pose hero.glb --clip walk --time soon", "expected a number"},
      {"pose hero.glb --clip walk --clip run --time 0", "--clip"},
      {"validate hero.yaml", "asset"},
      {"inspect", "--session"},
      {"inspect --snapshot a.pwsnap --server $POSEWIRE_SERVER", "takes no --server"},
  };
  for (const auto& [arguments, words] : cases) {
    EXPECT_THAT(Refusal("posewire " + arguments, 2), HasSubstr(words));
  }
}

TEST_F(Refusals, EveryCommandHasHelpWithExamples) {
  const std::string counts = Output(R"(
walk() {
  posewire "$@" --help | grep -A1 '^Examples:' | grep -c "  posewire $*"
  for next in $(posewire "$@" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
    walk "$@" "$next"
  done
}
walk)");
  EXPECT_GT(std::ranges::count(counts, '\n'), 30);
}

}  // namespace
}  // namespace posewire
