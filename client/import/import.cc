#include "client/import/import.h"

#include "client/import/common/cuts.h"
#include "client/import/common/scene.h"
#include "client/import/isolation.h"
#include "core/base/messages.h"
#include "core/base/status.h"

namespace posewire {

absl::StatusOr<ImportedRig> ImportAssets(std::span<const std::filesystem::path> files,
                                         const ImportOptions& options) {
  if (files.empty()) return BadAsset("no asset file was given");
  if (options.metres_per_unit) {
    POSEWIRE_RETURN_IF_ERROR(
        CheckPositive("metres_per_unit", *options.metres_per_unit, kLargestCoordinate));
  }
  POSEWIRE_ASSIGN_OR_RETURN(ImportedRig imported, ReadAssetsApart(files, options));
  POSEWIRE_RETURN_IF_ERROR(CutClips(options.clips, imported.rig));
  return imported;
}

}  // namespace posewire
