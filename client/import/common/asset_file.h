// What each format's reader takes. A reader gives a Scene, and its failures do not name the file.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "client/import/common/file.h"
#include "client/import/common/scene.h"

namespace posewire {

struct AssetFile {
  // Side files are found beside it.
  std::filesystem::path path;
  std::string_view bytes;
  bool want_meshes = false;
  std::function<absl::StatusOr<std::string>(const std::filesystem::path&)> side_files =
      ReadAssetBytes;
};

}  // namespace posewire
