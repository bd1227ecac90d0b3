// The token of a server that other machines can reach, and that was told of no other way to check
// its callers.
#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"

namespace posewire {

// The token in the file, which is first made, for its owner's eyes only, if there is none. Servers
// that make it at the same time get the same one.
absl::StatusOr<std::string> ReadOrMakeToken(const std::filesystem::path& file);

}  // namespace posewire
