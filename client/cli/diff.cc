#include "server/archive/diff.h"

#include "client/cli/commands.h"
#include "client/cli/console.h"
#include "core/base/status.h"

namespace posewire::cli {
namespace {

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

absl::Status RunDiff(const Arguments& arguments) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::optional<Divergence> difference,
                            DiffFiles(arguments.Text("LEFT"), arguments.Text("RIGHT")));
  if (arguments.json()) {
    PrintJson(DifferenceJson(difference));
  } else {
    PrintLine(difference ? "They part at " + Describe(*difference) : "They agree.");
  }
  POSEWIRE_RETURN_IF_ERROR(FlushOutput());
  return difference ? FoundDifference() : absl::OkStatus();
}

}  // namespace

Command DiffCommand() {
  return {.name = "diff",
          .summary = "Find where two recordings, or two snapshots, first differ",
          .details =
              "It names the tick, the character, the node and the field, and gives both "
              "values. The exit status is 0 if they agree, 3 if they differ, and 1 if they cannot "
              "be compared.",
          .flags = {{"LEFT", "", "A recording or a snapshot", Flag::Count::kOne},
                    {"RIGHT", "", "Another of the same kind", Flag::Count::kOne},
                    JsonFlag()},
          .examples = {"diff server.pwrec client.pwrec"},
          .run = RunDiff};
}

}  // namespace posewire::cli
