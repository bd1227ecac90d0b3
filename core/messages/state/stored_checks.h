// Refusing the values of a saved state.
#pragma once

#include <string_view>

#include "absl/status/status.h"
#include "core/runtime/math/quat.h"

namespace posewire {

// INVALID_ARGUMENT for the reason INVALID_SNAPSHOT.
absl::Status Damaged(std::string_view field, std::string_view message);

// The same, unless the number is in range.
absl::Status CheckStored(std::string_view field, double number, double least, double most);

absl::Status CheckStoredPlacement(const Vec3& position, const Quat& rotation);

}  // namespace posewire
