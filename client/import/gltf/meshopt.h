// Buffer views under EXT_meshopt_compression or KHR_meshopt_compression, as gltfpack writes them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "client/import/gltf/document.h"

namespace posewire {

struct MeshoptView {
  std::string extension;
  // Where the compressed bytes are.
  int buffer = 0;
  size_t offset = 0;
  size_t length = 0;
  // What they decode to.
  size_t count = 0;
  size_t stride = 0;
  std::string mode;
  std::string filter;
};

// Nothing if the view is not compressed.
std::optional<MeshoptView> FindMeshopt(const gltf::BufferView& view);

// Nothing if the bytes are damaged, or newer than the decoder.
std::optional<std::string> DecodeMeshopt(const MeshoptView& view, std::string_view source);

}  // namespace posewire
