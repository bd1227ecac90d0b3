#include "core/base/refusals.h"

#include <string>

#include "core/base/status.h"

namespace posewire {

absl::Status RefuseName(std::string_view field, std::string_view noun, std::string_view name,
                        const NameTable& table) {
  return Failure(absl::StatusCode::kInvalidArgument, "UNKNOWN_NAME", field,
                 UnknownName(noun, name, table.names()));
}

absl::Status NoSuchCharacter(uint64_t character, std::string_view when) {
  return Failure(absl::StatusCode::kNotFound, "CHARACTER_NOT_FOUND", "character",
                 "there is no character " + std::to_string(character) + std::string(when));
}

}  // namespace posewire
