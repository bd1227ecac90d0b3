// An asset's bytes, and its text.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace posewire {

// A whole regular file. NOT_FOUND if there is none. The failure's text does not name the path.
absl::StatusOr<std::string> ReadAssetBytes(const std::filesystem::path& path);

// That function, or one that serves files from elsewhere.
using AssetByteSource = absl::StatusOr<std::string> (*)(const std::filesystem::path& path);

// DecodeText(), with its failure as a refusal of the asset.
absl::StatusOr<std::string> DecodeAssetText(std::string_view bytes);

}  // namespace posewire
