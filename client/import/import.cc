#include "client/import/import.h"

#include <algorithm>

#include "client/import/common/cuts.h"
#include "client/import/common/scene.h"
#include "client/import/isolation.h"
#include "core/base/messages.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {
namespace {

// Cuts a source's clips as those made from them were cut.
absl::Status CutSourceClips(const ImportOptions& options, v1::Rig& source) {
  auto& clips = *source.mutable_clips();
  const auto find = [&](const std::string& name) {
    return std::ranges::find(clips, name, &v1::Clip::name);
  };
  std::vector<ClipCut> cuts = options.clips;
  std::erase_if(cuts, [&](const ClipCut& cut) {
    return find(cut.source.empty() ? cut.name : cut.source) == clips.end();
  });
  POSEWIRE_RETURN_IF_ERROR(CutClips(cuts, source));
  for (const CaptureSpec& capture : options.captures) {
    if (capture.loop && find(capture.clip) != clips.end()) clips.erase(find(capture.clip));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<ImportedRig> ImportAssets(std::span<const std::filesystem::path> files,
                                         const ImportOptions& options) {
  if (files.empty()) return BadAsset("no asset file was given");
  if (options.metres_per_unit) {
    POSEWIRE_RETURN_IF_ERROR(
        CheckPositive("metres_per_unit", *options.metres_per_unit, kLargestCoordinate));
  }
  POSEWIRE_ASSIGN_OR_RETURN(ImportedRig imported, ReadAssetsApart(files, options));
  POSEWIRE_RETURN_IF_ERROR(CutClips(options.clips, imported.rig));
  POSEWIRE_RETURN_IF_ERROR(PrepareCaptures(options.captures, imported));
  for (ClipSource& source : imported.sources) {
    if (!CutSourceClips(options, source.rig).ok()) source.rig.clear_clips();
  }
  return imported;
}

absl::Status PrepareCaptures(std::span<const CaptureSpec> captures, ImportedRig& imported) {
  if (!captures.empty() && AddRootBone(imported.rig)) {
    for (Mesh& mesh : imported.meshes) {
      for (Mesh::Joint& joint : mesh.joints) ++joint.bone;
    }
    imported.notes.push_back("added the bone " + Quoted(imported.rig.bones(0).name()) +
                             " to carry the travel of the captures");
  }
  NameTable done;
  for (size_t i = 0; i < captures.size(); ++i) {
    const std::string path = ItemPath("captures", i);
    if (!done.Add(captures[i].clip)) {
      return InvalidField(path + ".clip", Quoted(captures[i].clip) + " is given twice");
    }
    const absl::StatusOr<std::string> note = PrepareCapture(captures[i], imported.rig);
    if (!note.ok()) return Within(path, note.status());
    if (!note->empty()) imported.notes.push_back(*note);
  }
  return absl::OkStatus();
}

}  // namespace posewire
