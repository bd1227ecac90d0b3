#include "client/import/folders.h"

#include <algorithm>
#include <cstdint>

#include "client/import/common/scene.h"
#include "client/import/import.h"
#include "client/import/read_assets.h"

namespace posewire {
namespace {

bool HasSkin(const std::filesystem::path& file) {
  const absl::StatusOr<ImportedRig> imported = ImportAssets({&file, 1}, {.meshes = true});
  return imported.ok() && !std::ranges::all_of(imported->meshes, &Mesh::rigid);
}

}  // namespace

absl::StatusOr<std::vector<std::filesystem::path>> AssetsInFolder(
    const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> assets;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code ignored;
    // macOS leaves a `._Walk.fbx` beside each file that it copies.
    if (IsAssetPath(entry->path()) && !entry->is_directory(ignored) &&
        !entry->path().filename().string().starts_with('.')) {
      assets.push_back(entry->path());
    }
  }
  if (error) return InAsset(folder, BadAsset("cannot be read: " + error.message()));
  if (assets.empty()) {
    return InAsset(folder, BadAsset("the folder has no .glb, .gltf, .fbx, .bvh or .dae file"));
  }
  std::ranges::sort(assets);

  std::vector<std::filesystem::path> by_size = assets;
  std::ranges::sort(by_size, {}, [&](const std::filesystem::path& file) {
    return std::pair(UINTMAX_MAX - std::filesystem::file_size(file, error), file);
  });
  const auto skinned = std::ranges::find_if(by_size, HasSkin);
  const auto character =
      std::ranges::find(assets, skinned == by_size.end() ? by_size[0] : *skinned);
  std::rotate(assets.begin(), character, character + 1);
  return assets;
}

}  // namespace posewire
