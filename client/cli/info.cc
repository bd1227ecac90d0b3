#include <algorithm>

#include "client/cli/commands.h"
#include "client/cli/console.h"
#include "client/cli/inputs.h"
#include "client/render/table.h"
#include "core/base/status.h"

namespace posewire::cli {
namespace {

struct InfoFlags {
  std::vector<std::filesystem::path> files;
  ImportFlags import;
  bool json = false;
};

text::Json RigJson(const v1::Rig& rig) {
  text::Json bones = text::Json::array();
  for (const v1::Bone& bone : rig.bones()) {
    const text::Json parent = bone.has_parent()
                                  ? text::Json(rig.bones(static_cast<int>(bone.parent())).name())
                                  : text::Json();
    bones.push_back({{"name", bone.name()}, {"parent", parent}});
    if (!bone.role().empty()) bones.back()["role"] = bone.role();
  }
  text::Json clips = text::Json::array();
  for (const v1::Clip& clip : rig.clips()) {
    text::Json curves = text::Json::array();
    for (const v1::CurveTrack& curve : clip.curves()) curves.push_back(curve.name());
    clips.push_back({{"name", clip.name()},
                     {"duration", text::JsonNumber(clip.duration())},
                     {"curves", curves}});
  }
  return {{"bones", bones}, {"clips", clips}};
}

// Adds the bones under `parent`, each indented below its own.
void AddBoneRows(const v1::Rig& rig, int parent, size_t depth, Table* table) {
  for (int i = parent + 1; i < rig.bones_size(); ++i) {
    const v1::Bone& bone = rig.bones(i);
    if ((bone.has_parent() ? static_cast<int>(bone.parent()) : -1) != parent) continue;
    table->Add({std::string(2 * depth, ' ') + bone.name(), bone.role()});
    AddBoneRows(rig, i, depth + 1, table);
  }
}

void PrintRig(const v1::Rig& rig) {
  Table bones;
  AddBoneRows(rig, -1, 0, &bones);
  const bool has_roles =
      std::ranges::any_of(rig.bones(), [](const v1::Bone& bone) { return !bone.role().empty(); });
  PrintLine(Counted(rig.bones_size(), "bone") + (has_roles ? ", with their roles" : ""));
  PrintLine(bones.ToString(2));

  Table clips({"NAME", "SECONDS", "TRACKS", "CURVES"});
  for (const v1::Clip& clip : rig.clips()) {
    clips.Add({clip.name(), Fixed(clip.duration(), 3), std::to_string(clip.tracks_size()),
               std::to_string(clip.curves_size())});
  }
  PrintLine(Counted(rig.clips_size(), "clip"));
  if (!rig.clips().empty()) Print(clips.ToString(2));
}

absl::Status RunInfo(const InfoFlags& flags) {
  POSEWIRE_ASSIGN_OR_RETURN(const ImportedRig imported,
                            ImportAndTell(flags.files, WithImportFlags(flags.import)));
  if (flags.json) {
    PrintJson(RigJson(imported.rig));
  } else {
    PrintRig(imported.rig);
  }
  return absl::OkStatus();
}

}  // namespace

void AddInfoCommand(CLI::App& parent) {
  CLI::App& command =
      AddCommand(parent, {.name = "info",
                          .summary = "List an asset's bones, their roles and its clips",
                          .examples = {"info hero.glb", "info hero.glb extra_clips.fbx --json"}});
  const auto flags = std::make_shared<InfoFlags>();
  AddAssetsArgument(command, flags->files);
  AddUnitAndAxisOptions(command, flags->import);
  AddImportClipOption(command, flags->import);
  AddJsonFlag(command, flags->json);
  SetAction(command, [flags] { return RunInfo(*flags); });
}

}  // namespace posewire::cli
