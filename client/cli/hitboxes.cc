#include "client/cli/commands.h"
#include "client/cli/console.h"
#include "client/cli/inputs.h"
#include "client/hitboxes/fit.h"
#include "client/text/print.h"
#include "core/base/status.h"

namespace posewire::cli {
namespace {

struct HitboxesFlags {
  std::filesystem::path file;
  ImportFlags import;
  bool json = false;
};

absl::Status RunHitboxes(const HitboxesFlags& flags) {
  POSEWIRE_ASSIGN_OR_RETURN(
      const ImportedRig imported,
      ImportAndTell({&flags.file, 1}, WithImportFlags(flags.import, {.meshes = true})));
  const HitboxProposal proposal = FitHitboxes(imported.rig, imported.meshes);
  if (proposal.hitboxes.empty()) {
    return absl::FailedPreconditionError(flags.file.string() +
                                         ": it has no mesh, and no bone with a length, to fit to");
  }
  if (flags.json) {
    text::Json list = text::Json::array();
    for (const v1::Hitbox& hitbox : proposal.hitboxes) list.push_back(text::ToJson(hitbox));
    PrintJson(text::Json{{"hitboxes", list}, {"fitted_to_mesh", proposal.fitted_to_mesh}});
    return absl::OkStatus();
  }
  v1::Graph fragment;
  fragment.mutable_hitboxes()->Add(proposal.hitboxes.begin(), proposal.hitboxes.end());
  PrintLine(proposal.fitted_to_mesh
                ? "# Fitted to the mesh."
                : "# Fitted to the bones, as there is no mesh: each thickness is a guess.");
  Print(text::ToYaml(fragment));
  return absl::OkStatus();
}

}  // namespace

void AddHitboxesCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(
      parent,
      {.name = "hitboxes",
       .summary = "Propose hitboxes for a character, as YAML to paste into its graph",
       .details = "They are fitted to the skinned mesh, or to the bones where there is none.",
       .examples = {"hitboxes knight.glb >> knight.yaml"}});
  const auto flags = std::make_shared<HitboxesFlags>();
  AddArgument(command, "FILE", flags->file, "The asset that gives the skeleton")->required();
  AddUnitAndAxisOptions(command, flags->import);
  AddJsonFlag(command, flags->json);
  SetAction(command, [flags] { return RunHitboxes(*flags); });
}

}  // namespace posewire::cli
