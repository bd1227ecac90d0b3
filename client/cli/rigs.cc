#include "absl/strings/str_join.h"
#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/render/table.h"
#include "client/text/print.h"

namespace posewire::cli {
namespace {

absl::Status RunRigsList(const Arguments& arguments) {
  Table table({"ID", "NAMES", "BONES", "CLIPS", "SIZE"});
  text::Json list = text::Json::List();
  POSEWIRE_RETURN_IF_ERROR(ForEachPage(*OpenServer(arguments), &Client::ListRigs, [&](auto& page) {
    for (const v1::RigInfo& rig : page.rigs()) {
      list.Add(text::ToJson(rig));
      table.Add({rig.id(), absl::StrJoin(rig.names(), ", "), std::to_string(rig.bone_count()),
                 std::to_string(rig.clip_count()), ByteSize(rig.size())});
    }
  }));
  PrintList(arguments, "rigs", list, table);
  return absl::OkStatus();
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
