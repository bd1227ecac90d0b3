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

absl::Status RunRigsList(const ListFlags& flags, Client& client) {
  return ListEach(flags, client, "rigs", &Client::ListRigs, &v1::ListRigsResponse::rigs,
                  Table({"ID", "NAMES", "BONES", "CLIPS", "SIZE"}), RigRow);
}

absl::Status RunRigsDelete(const DeleteFlags& flags, Client& client) {
  return DeleteEach(flags, "rig", [&client](const std::string& name) {
    v1::DeleteRigRequest request;
    request.set_rig(name);
    return client.DeleteRig(request);
  });
}

}  // namespace

void AddRigsCommand(CLI::App& parent) {
  CLI::App& group = AddCommandGroup(parent, {.name = "rigs",
                                             .summary = "List and delete a server's rigs",
                                             .examples = {"rigs list", "rigs delete hero"}});
  SetServerAction(
      AddCommand(group,
                 {.name = "list", .summary = "List the rigs", .examples = {"rigs list --json"}}),
      std::make_shared<ListFlags>(), RunRigsList);
  AddDeleteCommand(group,
                   {.name = "delete",
                    .summary = "Delete rigs, with all their names",
                    .details = "A rig stays while a graph uses it: delete the graph first.",
                    .examples = {"rigs delete hero"}},
                   "A rig's name or id", RunRigsDelete);
}

}  // namespace posewire::cli
