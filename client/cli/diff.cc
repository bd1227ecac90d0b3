#include "engine/archive/diff.h"

#include "client/cli/commands.h"
#include "client/cli/console.h"
#include "core/base/status.h"

namespace posewire::cli {
namespace {

struct DiffFlags {
  std::string left;
  std::string right;
  bool json = false;
};

text::Json DifferenceJson(const std::optional<Divergence>& difference) {
  text::Json json = {{"same", !difference.has_value()}};
  if (!difference) return json;
  if (difference->as_of_tick) json["as_of_tick"] = *difference->as_of_tick;
  json["tick"] = difference->tick;
  json["character"] = difference->character ? text::Json(*difference->character) : text::Json();
  json["node"] = difference->node;
  json["field"] = difference->field;
  json["left"] = difference->left;
  json["right"] = difference->right;
  return json;
}

absl::Status RunDiff(const DiffFlags& flags) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::optional<Divergence> difference,
                            DiffFiles(flags.left, flags.right));
  if (flags.json) {
    PrintJson(DifferenceJson(difference));
  } else {
    PrintLine(difference ? "They part at " + Describe(*difference) : "They agree.");
  }
  POSEWIRE_RETURN_IF_ERROR(FlushOutput());
  return difference ? FoundDifference() : absl::OkStatus();
}

}  // namespace

void AddDiffCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(
      parent,
      {.name = "diff",
       .summary = "Find where two recordings, or two snapshots, first differ",
       .details =
           "It names the tick, the character, the node and the field, and gives both "
           "values. The exit status is 0 if they agree, 3 if they differ, and 1 if they cannot "
           "be compared.",
       .examples = {"diff server.pwrec client.pwrec"}});
  const auto flags = std::make_shared<DiffFlags>();
  AddArgument(command, "LEFT", flags->left, "A recording or a snapshot")->required();
  AddArgument(command, "RIGHT", flags->right, "Another of the same kind")->required();
  AddJsonFlag(command, flags->json);
  SetAction(command, [flags] { return RunDiff(*flags); });
}

}  // namespace posewire::cli
