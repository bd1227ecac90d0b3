#include "absl/strings/str_join.h"
#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/holdings.h"
#include "client/render/table.h"

namespace posewire::cli {
namespace {

std::vector<std::string> RigRow(const v1::RigInfo& rig) {
  return {rig.id(), absl::StrJoin(rig.names(), ", "), std::to_string(rig.bone_count()),
          std::to_string(rig.clip_count()), ByteSize(rig.size())};
}

absl::Status RunRigsList(const Arguments& arguments) {
  return ListEach(arguments, "rigs", &Client::ListRigs, &v1::ListRigsResponse::rigs,
                  Table({"ID", "NAMES", "BONES", "CLIPS", "SIZE"}), RigRow);
}

absl::Status RunRigsDelete(const Arguments& arguments) {
  return DeleteEach(arguments, "rig", [](Client& client, const std::string& name) {
    v1::DeleteRigRequest request;
    request.set_rig(name);
    return client.DeleteRig(request);
  });
}

}  // namespace

Command RigsCommand() {
  return {.name = "rigs",
          .summary = "List and delete a server's rigs",
          .examples = {"rigs list", "rigs delete hero"},
          .subcommands = {
              {.name = "list",
               .summary = "List the rigs",
               .flags = {ServerFlag(), JsonFlag()},
               .examples = {"rigs list --json"},
               .run = RunRigsList},
              {.name = "delete",
               .summary = "Delete rigs, with all their names",
               .details = "A rig stays while a graph uses it: delete the graph first.",
               .flags = {{"NAME", "", "A rig's name or id", Flag::Count::kAtLeastOne},
                         ServerFlag(),
                         JsonFlag()},
               .examples = {"rigs delete hero"},
               .run = RunRigsDelete},
          }};
}

}  // namespace posewire::cli
