// The ids that follow from content, and the names that users choose.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace posewire {

// 32 hex digits of the SHA-256 of the serialised rig.
std::string RigId(std::string_view bytes);

// The same of the rig's id followed by the serialised graph.
std::string GraphId(std::string_view rig_id, std::string_view bytes);

// Whether it is 32 hex digits.
bool LooksLikeId(std::string_view text);

// A name has 1 to 128 bytes, and no control characters. Fails with INVALID_FIELD.
absl::Status CheckName(std::string_view field, std::string_view name);

// The name of a rig or a graph must also not look like an id.
absl::Status CheckContentName(std::string_view field, std::string_view name);

// `prefix`, a hyphen and 12 random hex digits.
std::string MakeUpName(std::string_view prefix);

}  // namespace posewire
