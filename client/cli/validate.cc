#include "client/cli/commands.h"
#include "client/cli/console.h"
#include "client/cli/inputs.h"
#include "client/render/graph_drawing.h"
#include "client/render/table.h"
#include "core/base/status.h"

namespace posewire::cli {
namespace {

struct ValidateFlags {
  std::vector<std::filesystem::path> files;
  std::string draw;
  ImportFlags import;
  bool json = false;
};

// Plays the steps, going on past refusals. After one, a command that fails may only be missing what
// that step would have done, so it gets no warning.
absl::Status CheckSteps(const ScenarioFile& file, TemporaryResources* resources, Staged* staged) {
  POSEWIRE_ASSIGN_OR_RETURN(Playback playback, Playback::Start(file, *staged, resources));
  while (!playback.finished()) {
    if (const absl::Status status = playback.Step(); !status.ok()) {
      staged->errors.push_back(playback.Locate(ToError(status)));
    } else if (staged->errors.empty()) {
      for (text::Diagnostic& warning : CommandWarnings(playback)) {
        staged->warnings.push_back(std::move(warning));
      }
    }
    ShowProgress("Checking steps", playback.steps_taken(), playback.step_count());
  }
  return absl::OkStatus();
}

text::Json DiagnosticsJson(std::span<const text::Diagnostic> diagnostics) {
  text::Json list = text::Json::array();
  for (const text::Diagnostic& diagnostic : diagnostics) {
    list.push_back({{"file", diagnostic.file},
                    {"line", diagnostic.position.line},
                    {"column", diagnostic.position.column},
                    {"field", diagnostic.path},
                    {"message", diagnostic.message}});
  }
  return list;
}

std::string Verdict(const ScenarioFile& file, const Staged& staged) {
  const std::string warnings =
      staged.warnings.empty() ? "" : ", " + Counted(staged.warnings.size(), "warning");
  if (!staged.errors.empty()) return Counted(staged.errors.size(), "error") + warnings + ".";
  const v1::GraphInfo& graph = staged.graphs[0];
  return file.source->file() + " is valid: " + Counted(graph.outline().nodes_size(), "node") +
         " on " + Counted(graph.rig().bone_count(), "bone") + warnings + ".";
}

absl::Status RunValidate(const ValidateFlags& flags) {
  POSEWIRE_ASSIGN_OR_RETURN(const GivenFiles given, SortFiles(flags.files));
  if (!given.text) return WrongUsage("give a graph or a scenario; `posewire info` checks assets");
  if (flags.json && !flags.draw.empty()) return WrongUsage("give --json or --draw, not both");
  ScenarioFile file = ReadScenarioOrGraph(*given.text, given.assets);
  file.import = WithImportFlags(flags.import, file.import);
  if (file.errors.empty() && file.graphs[0].assets.empty()) {
    return WrongUsage("a graph is checked against its rig; name its asset files too");
  }

  const std::unique_ptr<Client> client = NewInProcessClient();
  TemporaryResources resources(client.get(), "validate");
  POSEWIRE_ASSIGN_OR_RETURN(Staged staged, Stage(file, &resources, {TellOfImport}));
  if (staged.errors.empty()) POSEWIRE_RETURN_IF_ERROR(CheckSteps(file, &resources, &staged));

  Tell(staged.errors);
  Tell(staged.warnings);
  const bool valid = staged.errors.empty();
  if (flags.json) {
    PrintJson({{"valid", valid},
               {"errors", DiagnosticsJson(staged.errors)},
               {"warnings", DiagnosticsJson(staged.warnings)}});
  } else if (!valid) {
    Tell(Verdict(file, staged));
  } else if (!flags.draw.empty()) {
    const v1::GraphOutline& outline = staged.graphs[0].outline();
    Print(flags.draw == "dot" ? DrawDot(outline) : DrawMermaid(outline));
  } else {
    PrintLine(Verdict(file, staged));
  }
  return valid ? absl::OkStatus() : AlreadyReported();
}

}  // namespace

void AddValidateCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(
      parent,
      {.name = "validate",
       .summary = "Report the errors in a graph or a scenario, or draw the graph",
       .details =
           "A scenario's steps are checked by playing them in this process. A long report stops "
           "early, and says so.",
       .examples = {"validate hero.yaml hero.glb", "validate duel.yaml",
                    "validate hero.yaml hero.glb --draw dot | dot -Tsvg > hero.svg"}});
  const auto flags = std::make_shared<ValidateFlags>();
  AddArgument(command, "FILE", flags->files, "A graph and its assets, in any order; or a scenario")
      ->required();
  AddOption(command, "--draw", "mermaid|dot", flags->draw, "Print the graph as a diagram")
      ->check(OneOf({"mermaid", "dot"}));
  AddUnitAndAxisOptions(command, flags->import);
  AddImportClipOption(command, flags->import);
  AddJsonFlag(command, flags->json);
  SetAction(command, [flags] { return RunValidate(*flags); });
}

}  // namespace posewire::cli
