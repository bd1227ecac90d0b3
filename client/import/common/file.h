// Files and their text, however they were saved.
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

// The text unchanged if it is UTF-8, and otherwise taken for Windows-1252.
std::string AsUtf8(std::string_view text);

// A text file as UTF-8 without a byte-order mark, from that, UTF-16 or Windows-1252.
std::string DecodeAssetText(std::string_view bytes);

}  // namespace posewire
