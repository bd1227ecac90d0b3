#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/cli/content.h"
#include "client/render/table.h"
#include "common/preload.h"
#include "core/base/names.h"

namespace posewire::cli {
namespace {

struct UploadFlags {
  std::vector<std::filesystem::path> files;
  std::string name;
  std::string preload_dir;
  ImportFlags import;
  ConnectionFlags connection;
  bool json = false;
};

absl::Status WritePreloadFolder(const UploadFlags& flags, const Content& content) {
  if (!content.graph) return WrongUsage("--preload-dir needs a graph as well as its assets");
  const std::string& folder = flags.preload_dir;
  POSEWIRE_RETURN_IF_ERROR(WritePreload(folder, content.name, content.rig, *content.graph));
  if (flags.json) {
    PrintJson({{"name", content.name}, {"preload_dir", folder}});
  } else {
    PrintLine("Wrote " + Quoted(content.name) + " for `posewire-server --preload " + folder + "`.");
  }
  return absl::OkStatus();
}

absl::Status RunUpload(const UploadFlags& flags) {
  if (!flags.preload_dir.empty() && !flags.connection.server.empty()) {
    return WrongUsage("give --server or --preload-dir, not both");
  }
  POSEWIRE_ASSIGN_OR_RETURN(Content content, ReadContent(flags.files, flags.import));
  if (!flags.name.empty()) content.name = flags.name;
  if (!flags.preload_dir.empty()) return WritePreloadFolder(flags, content);

  POSEWIRE_ASSIGN_OR_RETURN(const std::unique_ptr<Client> client, OpenServer(flags.connection));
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
  Print(flags.json ? text::JsonText(json) + "\n" : table.ToString());
  return absl::OkStatus();
}

}  // namespace

void AddUploadCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(
      parent,
      {.name = "upload",
       .summary = "Put a rig, and a graph for it, on a server",
       .details = "The name moves to what is uploaded. Live sessions keep the graph they have.",
       .examples = {"upload hero.glb hero.yaml",
                    "upload hero.glb hero.yaml --name demo --preload-dir preload"}});
  const auto flags = std::make_shared<UploadFlags>();
  AddArgument(command, "FILE", flags->files,
              "Assets, with or without a graph; or a scenario, for its main graph")
      ->required();
  AddOption(command, "--name", "NAME", flags->name,
            "For both the rig and the graph. Default: the graph's file name, or else the "
            "first asset's, without its extension");
  AddOption(command, "--preload-dir", "DIR", flags->preload_dir,
            "Write them to a folder for `posewire-server --preload` instead");
  AddUnitAndAxisOptions(command, flags->import);
  AddImportClipOption(command, flags->import);
  AddServerOptions(command, flags->connection);
  AddJsonFlag(command, flags->json);
  SetAction(command, [flags] { return RunUpload(*flags); });
}

}  // namespace posewire::cli
