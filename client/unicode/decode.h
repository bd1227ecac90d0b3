// A text file's bytes as UTF-8.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace posewire {

// Converts the UTF-16 or UTF-32 that a byte order mark declares, and drops the mark. Other bytes
// are taken for UTF-8 and not validated, since a comment may hold anything: check what you keep.
// A failure is INVALID_ARGUMENT, and does not name the file.
absl::StatusOr<std::string> DecodeText(std::string_view bytes);

}  // namespace posewire
