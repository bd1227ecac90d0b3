// The names that users choose, and those that are made up for them.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace posewire {

// The length of a rig's or a graph's id, in hex digits.
inline constexpr size_t kIdDigits = 32;

bool LooksLikeId(std::string_view text);

// A name has 1 to 128 bytes, and no control characters. Fails with INVALID_FIELD.
absl::Status CheckName(std::string_view field, std::string_view name);

// The name of a rig or a graph must also not look like an id.
absl::Status CheckContentName(std::string_view field, std::string_view name);

// `prefix`, a hyphen and 12 random hex digits.
std::string MakeUpName(std::string_view prefix);

}  // namespace posewire
