// Keeps the readers, which are not hardened against damaged files, out of the caller's process.
#pragma once

#include <filesystem>
#include <span>

#include "absl/status/statusor.h"
#include "client/import/import.h"

namespace posewire {

// As ReadAssets(), but in a child process with an allowance of time and memory. A reader that
// crashes or uses up its allowance refuses the file. Where no child can be had, it reads here.
absl::StatusOr<ImportedRig> ReadAssetsApart(std::span<const std::filesystem::path> files,
                                            const ImportOptions& options);

}  // namespace posewire
