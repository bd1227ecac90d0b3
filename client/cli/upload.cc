#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/cli/inputs.h"
#include "client/render/table.h"
#include "core/base/names.h"
#include "server/engine/preload.h"

namespace posewire::cli {
namespace {

struct Content {
  std::string name;
  v1::Rig rig;
  std::optional<v1::Graph> graph;
};

// Compiles the graph in this process first, so that a faulty one leaves no rig behind.
absl::StatusOr<Content> ReadContent(const Arguments& arguments) {
  POSEWIRE_ASSIGN_OR_RETURN(const GivenFiles given, SortFiles(arguments));
  Content content{.name = arguments.Has("--name")
                              ? arguments.Text("--name")
                              : (given.text ? *given.text : given.assets[0]).stem().string()};
  if (!given.text) {
    POSEWIRE_ASSIGN_OR_RETURN(ImportedRig imported,
                              ImportAndTell(given.assets, WithImportFlags(arguments)));
    content.rig = std::move(imported.rig);
    return content;
  }

  ScenarioFile file = ReadScenarioOrGraph(*given.text, given.assets);
  POSEWIRE_RETURN_IF_ERROR(text::Refusal(file.errors));
  if (file.graphs[0].assets.empty()) return WrongUsage("name the graph's asset files too");
  file.import = WithImportFlags(arguments, file.import);
  file.graphs.resize(1);
  const std::unique_ptr<Client> local = NewInProcessClient();
  TemporaryResources resources(local.get(), "upload");
  const auto keep_rig = [&](const ImportedRig& imported) {
    TellOfImport(imported);
    content.rig = imported.rig;
  };
  POSEWIRE_ASSIGN_OR_RETURN(const Staged staged, Stage(file, &resources, {keep_rig}));
  POSEWIRE_RETURN_IF_ERROR(text::Refusal(staged.errors));
  Tell(staged.warnings);
  content.graph = std::move(file.graphs[0].graph);
  return content;
}

absl::Status WritePreloadFolder(const Arguments& arguments, const Content& content) {
  if (!content.graph) return WrongUsage("--preload-dir needs a graph as well as its assets");
  const std::string folder = arguments.Text("--preload-dir");
  POSEWIRE_RETURN_IF_ERROR(WritePreload(folder, content.name, content.rig, *content.graph));
  if (arguments.json()) {
    PrintJson({{"name", content.name}, {"preload_dir", folder}});
  } else {
    PrintLine("Wrote " + Quoted(content.name) + " for `posewire-server --preload " + folder + "`.");
  }
  return absl::OkStatus();
}

absl::Status RunUpload(const Arguments& arguments) {
  if (arguments.Has("--preload-dir") && arguments.Has("--server")) {
    return WrongUsage("give --server or --preload-dir, not both");
  }
  POSEWIRE_ASSIGN_OR_RETURN(Content content, ReadContent(arguments));
  if (arguments.Has("--preload-dir")) return WritePreloadFolder(arguments, content);

  const std::unique_ptr<Client> client = OpenServer(arguments);
  v1::CreateRigRequest rig_request;
  rig_request.set_name(content.name);
  *rig_request.mutable_rig() = std::move(content.rig);
  POSEWIRE_ASSIGN_OR_RETURN(const v1::RigInfo rig,
                            client->UploadRig(rig_request, ShowUploadProgress));
  text::Json json = {{"name", content.name}, {"rig", rig.id()}};
  Table table;
  table.Add({"rig", content.name, rig.id(),
             Counted(rig.bone_count(), "bone") + ", " + Counted(rig.clip_count(), "clip") + ", " +
                 ByteSize(rig.size())});
  if (content.graph) {
    v1::CreateGraphRequest request;
    request.set_name(content.name);
    request.set_rig(rig.id());
    *request.mutable_graph() = *std::move(content.graph);
    POSEWIRE_ASSIGN_OR_RETURN(const v1::GraphInfo graph, client->UploadGraph(request));
    json["graph"] = graph.id();
    table.Add({"graph", content.name, graph.id(), Counted(graph.outline().nodes_size(), "node")});
  }
  Print(arguments.json() ? text::JsonText(json) + "\n" : table.ToString());
  return absl::OkStatus();
}

}  // namespace

Command UploadCommand() {
  return {
      .name = "upload",
      .summary = "Put a rig, and a graph for it, on a server",
      .details = "The name moves to what is uploaded. Live sessions keep the graph they have.",
      .flags = {{"FILE", "", "Assets, with or without a graph; or a scenario, for its main graph",
                 Flag::Count::kAtLeastOne},
                {"--name", "NAME",
                 "For both the rig and the graph. Default: the graph's file name, or else the "
                 "first asset's, without its extension"},
                {"--preload-dir", "DIR",
                 "Write them to a folder for `posewire-server --preload` instead"},
                UnitFlag(),
                UpAxisFlag(),
                ImportClipFlag(),
                ServerFlag(
                    [](const Arguments& arguments) { return !arguments.Has("--preload-dir"); }),
                JsonFlag()},
      .examples = {"upload hero.glb hero.yaml",
                   "upload hero.glb hero.yaml --name demo --preload-dir preload"},
      .run = RunUpload};
}

}  // namespace posewire::cli
