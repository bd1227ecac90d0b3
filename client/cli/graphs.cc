#include "absl/strings/str_join.h"
#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/cli/holdings.h"
#include "client/render/table.h"
#include "client/text/print.h"

namespace posewire::cli {
namespace {

std::vector<std::string> GraphRow(const v1::GraphInfo& graph) {
  const v1::RigInfo& rig = graph.rig();
  return {graph.id(), absl::StrJoin(graph.names(), ", "),
          rig.names().empty() ? rig.id() : rig.names(0), ByteSize(graph.size())};
}

absl::Status RunGraphsList(const ListFlags& flags, Client& client) {
  return ListEach(flags, client, "graphs", &Client::ListGraphs, &v1::ListGraphsResponse::graphs,
                  Table({"ID", "NAMES", "RIG", "SIZE"}), GraphRow);
}

struct GraphsGetFlags {
  std::string name;
  bool json = false;
};

absl::Status RunGraphsGet(const GraphsGetFlags& flags, Client& client) {
  v1::GetGraphRequest request;
  request.set_graph(flags.name);
  request.set_want_source(true);
  POSEWIRE_ASSIGN_OR_RETURN(const v1::GraphInfo graph, client.GetGraph(request));
  Print(flags.json ? text::JsonText(text::ToJson(graph)) + "\n" : text::ToYaml(graph.source()));
  return absl::OkStatus();
}

absl::Status RunGraphsDelete(const DeleteFlags& flags, Client& client) {
  return DeleteEach(flags, "graph", [&client](const std::string& name) {
    v1::DeleteGraphRequest request;
    request.set_graph(name);
    return client.DeleteGraph(request);
  });
}

void AddGraphsGetCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(parent, {.name = "get",
                                          .summary = "Print a graph as a graph file",
                                          .examples = {"graphs get hero > live.yaml"}});
  const auto flags = std::make_shared<GraphsGetFlags>();
  AddArgument(command, "NAME", flags->name, "A graph's name or id")->required();
  SetServerAction(command, flags, RunGraphsGet);
}

}  // namespace

void AddGraphsCommand(CLI::App& parent) {
  CLI::App& group = AddCommandGroup(parent, {.name = "graphs",
                                             .summary = "List, read and delete a server's graphs",
                                             .examples = {"graphs list", "graphs delete hero"}});
  SetServerAction(AddCommand(group, {.name = "list",
                                     .summary = "List the graphs",
                                     .examples = {"graphs list --json"}}),
                  std::make_shared<ListFlags>(), RunGraphsList);
  AddGraphsGetCommand(group);
  AddDeleteCommand(group,
                   {.name = "delete",
                    .summary = "Delete graphs, with all their names",
                    .details = "Sessions that use them go on.",
                    .examples = {"graphs delete hero"}},
                   "A graph's name or id", RunGraphsDelete);
}

}  // namespace posewire::cli
