// Keeps a server that other machines can reach from serving just anyone.
#pragma once

#include "absl/status/status.h"
#include "server/program/settings.h"

namespace posewire {

// Unless the settings have a way to check callers, keep to loopback or allow anonymous calls, gives
// them the token of the data directory, and logs where it is.
absl::Status RequireTokenIfExposed(Settings& settings);

}  // namespace posewire
