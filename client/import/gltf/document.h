// A glTF file's structure.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "client/import/gltf/material.h"
#include "client/import/gltf/model.h"

namespace posewire {

// A primitive's indices are the attribute of this name, so that Draco can hold them like any other.
inline constexpr const char* kIndicesAttribute = "_INDICES";

// The path of a channel that KHR_animation_pointer aims at something other than a node's pose.
inline constexpr const char* kOtherPointerPath = "pointer";

struct GltfBuffer {
  // Empty for a GLB's binary chunk.
  std::string uri;
  size_t length = 0;
};

struct GltfDocument {
  // Nodes, skins, animations, meshes, accessors and buffer views. Numbers have the right types and
  // counts, but indices are unchecked. Channels that point at nodes through KHR_animation_pointer
  // look like ordinary ones.
  gltf::Model model;
  // Each scene's topmost nodes, with the default scene first.
  std::vector<std::vector<int>> scenes;
  std::vector<GltfBuffer> buffers;
  // A GLB's binary chunk, within the file's bytes.
  std::optional<std::string_view> binary;
  std::vector<GltfMaterial> materials;
};

absl::StatusOr<GltfDocument> ParseGltf(std::string_view bytes);

// A member of an extension; `otherwise` unless it is an integer that is not negative.
int WholeMember(const gltf::Json& object, const std::string& key, int otherwise);

absl::Status UnsupportedExtension(const std::string& name, const std::string& where);

// Fails unless `index` names an item of the list, which the file calls `noun`.
absl::Status CheckIndex(int index, size_t list_size, std::string_view noun, std::string_view where);

}  // namespace posewire
