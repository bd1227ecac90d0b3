#include "client/cli/content.h"

#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "core/base/status.h"

namespace posewire::cli {

absl::StatusOr<Content> ReadContent(std::span<const std::filesystem::path> files,
                                    const ImportFlags& import) {
  POSEWIRE_ASSIGN_OR_RETURN(const GivenFiles given, SortFiles(files));
  Content content{.name = (given.text ? *given.text : given.assets[0]).stem().string()};
  if (!given.text) {
    POSEWIRE_ASSIGN_OR_RETURN(ImportedRig imported,
                              ImportAndTell(given.assets, WithImportFlags(import)));
    content.rig = std::move(imported.rig);
    return content;
  }

  ScenarioFile file = ReadScenarioOrGraph(*given.text, given.assets);
  POSEWIRE_RETURN_IF_ERROR(text::Refusal(file.errors));
  if (file.graphs[0].assets.empty()) return WrongUsage("name the graph's asset files too");
  file.import = WithImportFlags(import, file.import);
  file.graphs.resize(1);
  const std::unique_ptr<Client> local = NewInProcessClient();
  TemporaryResources resources(local.get(), "content");
  const auto keep_rig = [&](const ImportedRig& imported) {
    TellOfImport(imported);
    content.rig = imported.rig;
  };
  POSEWIRE_ASSIGN_OR_RETURN(const Staged staged, Stage(file, &resources, {keep_rig}));
  POSEWIRE_RETURN_IF_ERROR(text::Refusal(staged.errors));
  Tell(staged.warnings);
  content.graph = std::move(file.graphs[0].graph);
  content.graph_info = staged.graphs[0];
  return content;
}

}  // namespace posewire::cli
