#include "client/cli/commands.h"
#include "client/cli/console.h"
#include "client/cli/inputs.h"
#include "client/hitboxes/fit.h"
#include "client/text/print.h"
#include "core/base/status.h"

namespace posewire::cli {
namespace {

absl::Status RunHitboxes(const Arguments& arguments) {
  POSEWIRE_ASSIGN_OR_RETURN(
      const ImportedRig imported,
      ImportAndTell(arguments.Paths("FILE"), WithImportFlags(arguments, {.meshes = true})));
  const HitboxProposal proposal = FitHitboxes(imported.rig, imported.meshes);
  if (proposal.hitboxes.empty()) {
    return absl::FailedPreconditionError(arguments.Text("FILE") +
                                         ": it has no mesh, and no bone with a length, to fit to");
  }
  if (arguments.json()) {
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

Command HitboxesCommand() {
  return {.name = "hitboxes",
          .summary = "Propose hitboxes for a character, as YAML to paste into its graph",
          .details = "They are fitted to the skinned mesh, or to the bones where there is none.",
          .flags = {{"FILE", "", "The asset that gives the skeleton", Flag::Count::kOne},
                    UnitFlag(),
                    UpAxisFlag(),
                    JsonFlag()},
          .examples = {"hitboxes knight.glb >> knight.yaml"},
          .run = RunHitboxes};
}

}  // namespace posewire::cli
