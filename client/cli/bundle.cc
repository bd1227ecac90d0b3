#include "core/runtime/bundle/bundle.h"

#include "client/cli/commands.h"
#include "client/cli/console.h"
#include "client/cli/content.h"
#include "client/cli/output_file.h"
#include "client/render/table.h"
#include "core/base/status.h"
#include "core/compiler/graph/compile.h"

namespace posewire::cli {
namespace {

struct BundleFlags {
  std::vector<std::filesystem::path> files;
  std::string out;
  ImportFlags import;
  bool json = false;
};

absl::Status RunBundle(const BundleFlags& flags) {
  for (const std::filesystem::path& file : flags.files) {
    if (std::error_code missing; std::filesystem::equivalent(file, flags.out, missing)) {
      return WrongUsage("--out is one of the files to read; give it another name");
    }
  }
  POSEWIRE_ASSIGN_OR_RETURN(const Content content, ReadContent(flags.files, flags.import));
  if (!content.graph) return WrongUsage("a bundle needs a graph as well as its assets");

  const v1::GraphInfo& info = content.graph_info;
  POSEWIRE_ASSIGN_OR_RETURN(const std::shared_ptr<const Rig> rig,
                            Rig::Load(content.rig, info.rig().id()));
  POSEWIRE_ASSIGN_OR_RETURN(const GraphHandle graph, CompileGraph(*content.graph, *rig, info.id()));
  const std::string bytes = WriteBundle(*graph);
  POSEWIRE_RETURN_IF_ERROR(WriteWholeFile(flags.out, bytes));
  if (flags.json) {
    PrintJson({{"file", flags.out}, {"graph", info.id()}, {"size", bytes.size()}});
  } else {
    // Standard output may be the bundle itself.
    Tell("Wrote " + flags.out + ": graph " + info.id() + ", " + ByteSize(bytes.size()) + ".");
  }
  return absl::OkStatus();
}

}  // namespace

void AddBundleCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(
      parent, {.name = "bundle",
               .summary = "Compile a graph into a file that the runtime loads",
               .details = "The file holds the clips that the graph plays. Make it again with each "
                          "release of Posewire.",
               .examples = {"bundle hero.yaml hero.glb --out hero.pwb"}});
  const auto flags = std::make_shared<BundleFlags>();
  AddArgument(command, "FILE", flags->files,
              "A graph and its assets, in any order; or a scenario, for its main graph")
      ->required();
  AddOption(command, "--out", "FILE", flags->out, "The bundle to write")->required();
  AddUnitAndAxisOptions(command, flags->import);
  AddImportClipOption(command, flags->import);
  AddJsonFlag(command, flags->json);
  SetAction(command, [flags] { return RunBundle(*flags); });
}

}  // namespace posewire::cli
