// The environment variables that stand in for flags. They are not left to CLI11, which skips an
// empty one, and from 2.4 drops an invalid one without a word.
#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace posewire::cli {

// Empty only if it is not set. One that is set but empty, as from a shell variable that never was,
// is wrong usage.
absl::StatusOr<std::string> Variable(const char* name);

// The flag's value if it was given, and otherwise the variable's.
absl::StatusOr<std::string> FlagOrVariable(const std::string& flag, const char* name);

}  // namespace posewire::cli
