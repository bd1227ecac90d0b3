// Small files of tokens, certificates and keys.
#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"

namespace posewire {

// In a server's data directory, the token that it made for itself.
inline constexpr char kDefaultTokenFile[] = "token";

// A failure names the file and the cause. It must be a regular file, as it is read many times.
absl::StatusOr<std::string> ReadSecretFile(const std::filesystem::path& path);

}  // namespace posewire
