// The JSON and the binary chunk of a glTF or GLB file.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace posewire {

struct GltfContainer {
  // UTF-8, nested no deeper than a recursive parser can take. The NaN and Infinity that some
  // exporters write have become null.
  std::string json;
  // Within the file's bytes.
  std::optional<std::string_view> binary;
};

absl::StatusOr<GltfContainer> OpenGltf(std::string_view bytes);

}  // namespace posewire
