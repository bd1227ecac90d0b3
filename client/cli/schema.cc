#include "client/cli/commands.h"
#include "client/cli/console.h"
#include "client/render/file_schema.h"

namespace posewire::cli {
namespace {

struct SchemaFlags {
  std::string kind;
};

absl::Status RunSchema(const SchemaFlags& flags) {
  Print(flags.kind == "scenario" ? ScenarioSchema() : GraphSchema());
  return absl::OkStatus();
}

}  // namespace

void AddSchemaCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(
      parent,
      {.name = "schema",
       .summary = "Print the JSON Schema that gives editors completion in graph or scenario files",
       .details =
           "Point a YAML file to it with the first line `# yaml-language-server: $schema=PATH`. "
           "`posewire init` does both for you.",
       .examples = {"schema graph > posewire-graph.schema.json",
                    "schema scenario > posewire-scenario.schema.json"}});
  const auto flags = std::make_shared<SchemaFlags>();
  AddArgument(command, "KIND", flags->kind, "`graph`, the default, or `scenario`")
      ->check(OneOf({"graph", "scenario"}));
  SetAction(command, [flags] { return RunSchema(*flags); });
}

}  // namespace posewire::cli
