#include "client/load/demo_asset.h"

#include <cstdlib>
#include <fstream>

#include "absl/cleanup/cleanup.h"
#include "client/demo/demo.h"

namespace posewire::load {

absl::StatusOr<ImportedRig> ImportDemoCharacter() {
  std::error_code error;
  std::string folder = std::filesystem::temp_directory_path(error) / "posewire-load-XXXXXX";
  if (error || mkdtemp(folder.data()) == nullptr) {
    return absl::FailedPreconditionError(
        "cannot make a temporary folder for the demo character; set TMPDIR, or name an asset");
  }
  const absl::Cleanup remove = [&] { std::filesystem::remove_all(folder, error); };
  const std::filesystem::path path = std::filesystem::path(folder) / kDemoAssetName;
  std::ofstream file(path, std::ios::binary);
  file << DemoCharacterGlb();
  file.close();
  if (!file) return absl::FailedPreconditionError("cannot write " + path.string());
  return ImportAssets({&path, 1}, {.meshes = true});
}

}  // namespace posewire::load
