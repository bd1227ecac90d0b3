// One reader for each format. Each takes a file's bytes, and its failures do not name the file.
#pragma once

#include <filesystem>
#include <string_view>

#include "absl/status/statusor.h"
#include "client/import/file.h"
#include "client/import/scene.h"

namespace posewire {

struct AssetFile {
  // Side files are found beside it.
  std::filesystem::path path;
  std::string_view bytes;
  bool want_meshes = false;
  AssetByteSource side_files = ReadAssetBytes;
};

// Either form, text or GLB.
absl::StatusOr<Scene> ReadGltf(const AssetFile& file);

// Version 7, text or binary.
absl::StatusOr<Scene> ReadFbx(const AssetFile& file);

absl::StatusOr<Scene> ReadBvh(const AssetFile& file);

absl::StatusOr<Scene> ReadCollada(const AssetFile& file);

}  // namespace posewire
