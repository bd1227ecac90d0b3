// What each format's reader takes. A reader gives a Scene, and its failures do not name the file.
#pragma once

#include <filesystem>
#include <string_view>

#include "client/import/common/file.h"
#include "client/import/common/scene.h"

namespace posewire {

struct AssetFile {
  // Side files are found beside it.
  std::filesystem::path path;
  std::string_view bytes;
  bool want_meshes = false;
  AssetByteSource side_files = ReadAssetBytes;
};

}  // namespace posewire
