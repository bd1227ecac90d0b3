// Keeps the readers, which are not hardened against damaged files, out of the caller's process.
#pragma once

#include <filesystem>
#include <span>

#include "absl/status/statusor.h"
#include "client/import/import.h"

namespace posewire {

// Call it first in main(). If the arguments are the hidden subcommand `read-assets`, it runs that
// and ends the process. Otherwise it returns, and later imports start this program as their child.
void HandleReaderSubcommand(int argc, char** argv);

// As ReadAssets(), but in a child process with an allowance of time and memory. A reader that
// crashes or uses up its allowance refuses the file. It reads in this process if the program lacks
// the subcommand, or cannot be started again.
absl::StatusOr<ImportedRig> ReadAssetsApart(std::span<const std::filesystem::path> files,
                                            const ImportOptions& options);

}  // namespace posewire
