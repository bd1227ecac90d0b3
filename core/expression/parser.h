// The grammar of expressions.
#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "core/expression/fragment.h"

namespace posewire {

// The code for a whole expression, which fits the machine's stack.
absl::StatusOr<Fragment> ParseFragment(std::string_view text, ExpressionScope& scope);

}  // namespace posewire
