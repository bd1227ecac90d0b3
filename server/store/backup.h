// Backing a SQLite store up, and restoring it.
#pragma once

#include <filesystem>

#include "absl/status/status.h"
#include "server/store/open.h"

namespace posewire {

// Writes a consistent copy of the store, which a server may be using, to a new file; for "-", to
// standard output.
absl::Status BackUpStore(const StoreOptions& store, const std::filesystem::path& file);

// Checks a copy, which "-" reads from standard input, and puts it in the store's place. Fails while
// a server uses the store. A copy that is refused changes nothing.
absl::Status RestoreStore(const StoreOptions& store, const std::filesystem::path& file);

}  // namespace posewire
