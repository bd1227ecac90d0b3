#include "client/cli/commands.h"
#include "client/cli/console.h"
#include "client/render/file_schema.h"

namespace posewire::cli {
namespace {

absl::Status RunSchema(const Arguments& arguments) {
  Print(arguments.Text("KIND") == "scenario" ? ScenarioSchema() : GraphSchema());
  return absl::OkStatus();
}

}  // namespace

Command SchemaCommand() {
  return {
      .name = "schema",
      .summary = "Print the JSON Schema that gives editors completion in graph or scenario files",
      .details =
          "Point a YAML file to it with the first line `# yaml-language-server: $schema=PATH`. "
          "`posewire init` does both for you.",
      .flags = {{.name = "KIND",
                 .help = "`graph`, the default, or `scenario`",
                 .choices = {"graph", "scenario"}}},
      .examples = {"schema graph > posewire-graph.schema.json",
                   "schema scenario > posewire-scenario.schema.json"},
      .run = RunSchema};
}

}  // namespace posewire::cli
