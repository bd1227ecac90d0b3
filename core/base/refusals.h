// Failures that several layers report, each with one code, reason and wording.
#pragma once

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "core/base/names.h"

namespace posewire {

// UNKNOWN_NAME, suggesting the nearest name in `table`.
absl::Status RefuseName(std::string_view field, std::string_view noun, std::string_view name,
                        const NameTable& table);

// CHARACTER_NOT_FOUND, for the field `character`. `when` ends the message, as in " at tick 4".
absl::Status NoSuchCharacter(uint64_t character, std::string_view when = "");

}  // namespace posewire
