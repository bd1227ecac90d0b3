#include "client/cli/holdings.h"

#include "core/base/names.h"

namespace posewire::cli {

void AddDeleteCommand(CLI::App& parent, const CommandHelp& help, const std::string& name_help,
                      absl::Status (*run)(const DeleteFlags&, Client&)) {
  CLI::App& command = AddCommand(parent, help);
  const auto flags = std::make_shared<DeleteFlags>();
  AddArgument(command, "NAME", flags->names, name_help)->required();
  SetServerAction(command, flags, run);
}

absl::Status DeleteEach(const DeleteFlags& flags, const std::string& noun,
                        absl::FunctionRef<absl::Status(const std::string& name)> remove) {
  absl::Status outcome;
  text::Json deleted = text::Json::array();
  for (const std::string& name : flags.names) {
    if (const absl::Status status = remove(name); !status.ok()) {
      Conclude(status);
      outcome = AlreadyReported();
      if (absl::IsUnavailable(status)) break;
    } else if (flags.json) {
      deleted.push_back(name);
    } else {
      PrintLine("Deleted " + noun + " " + Quoted(name) + ".");
    }
  }
  if (flags.json) PrintJson({{"deleted", deleted}});
  return outcome;
}

}  // namespace posewire::cli
