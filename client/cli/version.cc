#include "absl/strings/str_join.h"
#include "client/cli/commands.h"
#include "client/cli/console.h"
#include "core/messages/session/message_session.h"
#include "core/runtime/pose/simd.h"

namespace posewire::cli {
namespace {

struct VersionFlags {
  bool json = false;
};

absl::Status RunVersion(const VersionFlags& flags) {
  if (flags.json) {
    PrintJson({{"version", POSEWIRE_VERSION},
               {"behavior_version", kBehaviourVersion},
               {"simd", SimdNames()}});
  } else {
    PrintLine("posewire " POSEWIRE_VERSION);
    PrintLine("behaviour version: " + std::to_string(kBehaviourVersion));
    PrintLine("instruction sets on this CPU: " + absl::StrJoin(SimdNames(), ", "));
  }
  return absl::OkStatus();
}

}  // namespace

void AddVersionCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(
      parent,
      {.name = "version",
       .summary = "Show the version, and the names that --simd takes",
       .details = "Programs with the same behaviour version give the same bits for the same "
                  "inputs. The first instruction set listed is the default.",
       .examples = {"version --json"}});
  const auto flags = std::make_shared<VersionFlags>();
  AddJsonFlag(command, flags->json);
  SetAction(command, [flags] { return RunVersion(*flags); });
}

}  // namespace posewire::cli
