// The character that load tests use when they are given none.
#pragma once

#include "absl/status/statusor.h"
#include "client/import/import.h"

namespace posewire::load {

// With its meshes. It passes through a temporary file.
absl::StatusOr<ImportedRig> ImportDemoCharacter();

}  // namespace posewire::load
