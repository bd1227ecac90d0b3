// The text of a graph or a scenario, as YAML or JSON. What reads is printed and read again, and
// then compiled and played.

#include "tests/fuzz/support/target.h"
#include "client/demo/demo.h"
#include "client/scenario/file/scenario_file.h"
#include "client/text/parse.h"
#include "client/text/print.h"
#include "core/base/status.h"
#include "core/compiler/graph/compile.h"
#include "tests/fuzz/matches/seed_matches.h"
#include "tests/fuzz/matches/trial.h"
#include "tests/fuzz/support/message_mutator.h"
#include "tests/fuzz/support/promises.h"
#include "tests/fuzz/support/scratch_folder.h"

namespace posewire::fuzz {
namespace {

using scenario::v1::Scenario;

// The parts of YAML that a printed message never has.
constexpr char kRareSyntax[] = R"(# A comment.
---
assets: [hero.glb]
import: {unit: 1/100, up_axis: z, clips: {name: "\U0001F9B4\n", source: c0, start: 0}}
graph: &graph
  parameters: [{name: speed, float: 1e0}, {name: go, trigger: {}}, {name: aim, vector: [0, 1, 0]}]
  variables:
    - name: lift
      expression: [0, min(speed, 1), 0]
    - name: fast
      expression: >-
        speed > 1
  nodes:
    - &play {id: a, clip: {name: c0, rate: speed}}
    - {<<: *play, id: b}
    - {id: !!str mix, blend: {a: a, b: b, weight: '!fast'}}
  output: mix
graphs: [{name: same, graph: *graph}, {name: file, graph: hero.yaml, assets: hero.glb}]
dt: 1/60
steps:
  - commands: [{character: 0x1, spawn: }, {character: 1, set: {speed: 2, go: yes, aim: [1, 0, 0]}}]
  - {seconds: 0.05, queries: {pose: {character: 1, space: world}}}
)";

std::string AsUtf16(const std::string& text) {
  std::string wide = "\xFF\xFE";
  for (const char c : text) wide += {c, '\0'};
  return wide;
}

Scenario ScenarioOf(const SeedMatch& match) {
  Scenario scenario;
  scenario.add_assets("hero.glb");
  scenario.mutable_graph()->set_path("hero.yaml");
  *scenario.add_graphs()->mutable_graph() = scenario.graph();
  scenario.mutable_graphs(0)->set_name("other");
  for (const v1::StepRequest& request : match.steps) {
    scenario::v1::Step& step = *scenario.add_steps();
    step.set_dt(request.dt());
    *step.mutable_commands() = request.commands();
    *step.mutable_queries() = request.queries();
  }
  return scenario;
}

// The reader opens the files that a scenario names, so those must be in the scratch folder.
bool NamesOnlyNeighbours(const Scenario& scenario) {
  std::string paths = scenario.graph().path();
  for (const std::string& asset : scenario.assets()) paths += asset;
  for (const scenario::v1::NamedGraph& graph : scenario.graphs()) {
    paths += graph.graph().path();
    for (const std::string& asset : graph.assets()) paths += asset;
  }
  return paths.find_first_of("/\\") == std::string::npos;
}

void RequireExplained(std::span<const text::Diagnostic> diagnostics) {
  for (const text::Diagnostic& diagnostic : diagnostics) {
    Require(!diagnostic.message.empty(), "an error says what is wrong");
    Require(diagnostic.position.line > 0, "an error has a place in its file");
  }
}

template <typename Message>
void RequirePrintable(const Message& message) {
  const std::string printed = text::ToYaml(message);
  const absl::StatusOr<Message> again = text::Parse<Message>(printed);
  RequireOk(again.status(), "a printed message can be read");
  // The text, since -0 is printed as 0.
  Require(text::ToYaml(*again) == printed, "a printed message reads as the same");
}

class FilesTarget final : public Target {
 public:
  FilesTarget() {
    const std::vector<SeedMatch> matches = SeedMatches(RigSize::kSmall);
    rig_ = Rig::Load(matches[0].rig, "rig").value();
    folder_.Save("hero.glb", "");
    folder_.Save("hero.yaml", matches[0].main_yaml);
    seeds_ = {kRareSyntax,
              AsUtf16(kRareSyntax),
              text::ToYaml(ScenarioOf(matches[0])),
              text::ToYaml(matches[1].graphs.at("main")),
              R"({"nodes": [{"id": "a", "clip": {"name": "c1", "loop": false}}], "output": "a"})",
              "nodes:\r\n\t- id: a\r\n\t\tclip:\r\n\t\t\tname: c1\r\noutput: a\r\n"};
    for (const SeedMatch& match : matches) {
      seeds_.push_back(match.main_yaml);
      messages_.Learn(match.graphs.at("main"));
    }
    messages_.Learn(text::Parse<Scenario>(kRareSyntax).value());
    for (const std::string& seed : seeds_) text_.Learn(seed);
    for (const DemoFile& file : DemoFiles()) {
      if (file.name != kDemoAssetName) text_.Learn(file.contents);
    }
  }

  std::vector<std::string> Seeds() override { return seeds_; }

  std::string Mutate(std::string input, Dice& dice) override {
    const bool as_message =
        dice.Chance(0.1) && (MutateAs<Scenario>(input, dice) || MutateAs<v1::Graph>(input, dice));
    if (!as_message) text_.Mutate(input, dice);
    return input;
  }

  bool Run(const std::string& input) override {
    Scenario scenario;
    if (text::ParseInto(input, "input", &scenario).errors.empty()) RequirePrintable(scenario);
    if (!NamesOnlyNeighbours(scenario)) return false;
    const ScenarioFile file = ReadScenarioOrGraph(folder_.Save("input.yaml", input), {});
    RequireExplained(file.errors);
    RequireExplained(file.warnings);
    Require(!file.errors.empty() || !file.graphs.empty(), "a sound file has a graph");
    // As `posewire validate` does, this compiles what could be read of a faulty graph too.
    Graphs graphs;
    for (const GraphFile& graph : file.graphs) {
      const auto compiled = CompileGraph(graph.graph, *rig_, graph.name);
      if (!Accepted(compiled.status())) {
        const auto problems = graph.source->Locate(ToError(compiled.status()), graph.parent);
        if (file.errors.empty()) RequireExplained(problems);
        return false;
      }
      graphs[graph.name] = *compiled;
    }
    if (!file.errors.empty()) return false;
    Play(file, graphs);
    return true;
  }

  int quick_runs() const override { return 250; }

 private:
  template <typename Message>
  bool MutateAs(std::string& input, Dice& dice) const {
    absl::StatusOr<Message> message = text::Parse<Message>(input);
    if (!message.ok()) return false;
    messages_.Mutate(*message, dice);
    input = text::ToYaml(*message);
    return true;
  }

  static void Play(const ScenarioFile& file, const Graphs& graphs) {
    auto session = MessageSession::Create(graphs.at("main"), file.message.options(), kTrialLimits);
    if (!Accepted(session.status())) return;
    Trial trial(*std::move(session), graphs);
    if (file.message.steps().empty()) {
      RequirePrintable(file.graphs[0].graph);
      trial.PlayThrough(file.graphs[0].graph);
    }
    for (const scenario::v1::Step& step : file.message.steps()) {
      Require(step.repeat() > 0, "a step is taken at least once");
      v1::StepRequest request;
      request.set_dt(step.dt());
      *request.mutable_commands() = step.commands();
      *request.mutable_queries() = step.queries();
      trial.Step(request);
    }
  }

  ScratchFolder folder_;
  std::shared_ptr<const Rig> rig_;
  std::vector<std::string> seeds_;
  TextMutator text_;
  MessageMutator messages_;
};

}  // namespace

std::unique_ptr<Target> MakeTarget() { return std::make_unique<FilesTarget>(); }

}  // namespace posewire::fuzz
