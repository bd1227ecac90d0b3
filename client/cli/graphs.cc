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

absl::Status RunGraphsList(const Arguments& arguments) {
  return ListEach(arguments, "graphs", &Client::ListGraphs, &v1::ListGraphsResponse::graphs,
                  Table({"ID", "NAMES", "RIG", "SIZE"}), GraphRow);
}

absl::Status RunGraphsGet(const Arguments& arguments) {
  v1::GetGraphRequest request;
  request.set_graph(arguments.Text("NAME"));
  request.set_want_source(true);
  POSEWIRE_ASSIGN_OR_RETURN(const v1::GraphInfo graph, OpenServer(arguments)->GetGraph(request));
  Print(arguments.json() ? text::JsonText(text::ToJson(graph)) + "\n"
                         : text::ToYaml(graph.source()));
  return absl::OkStatus();
}

absl::Status RunGraphsDelete(const Arguments& arguments) {
  return DeleteEach(arguments, "graph", [](Client& client, const std::string& name) {
    v1::DeleteGraphRequest request;
    request.set_graph(name);
    return client.DeleteGraph(request);
  });
}

}  // namespace

Command GraphsCommand() {
  return {.name = "graphs",
          .summary = "List, read and delete a server's graphs",
          .examples = {"graphs list", "graphs delete hero"},
          .subcommands = {
              {.name = "list",
               .summary = "List the graphs",
               .flags = {ServerFlag(), JsonFlag()},
               .examples = {"graphs list --json"},
               .run = RunGraphsList},
              {.name = "get",
               .summary = "Print a graph as a graph file",
               .flags = {{"NAME", "", "A graph's name or id", Flag::Count::kOne},
                         ServerFlag(),
                         JsonFlag()},
               .examples = {"graphs get hero > live.yaml"},
               .run = RunGraphsGet},
              {.name = "delete",
               .summary = "Delete graphs, with all their names",
               .details = "Sessions that use them go on.",
               .flags = {{"NAME", "", "A graph's name or id", Flag::Count::kAtLeastOne},
                         ServerFlag(),
                         JsonFlag()},
               .examples = {"graphs delete hero"},
               .run = RunGraphsDelete},
          }};
}

}  // namespace posewire::cli
