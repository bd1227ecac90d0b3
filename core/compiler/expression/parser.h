// The grammar of expressions.
#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "core/compiler/expression/scope.h"

namespace posewire {

inline constexpr size_t kLongestExpression = 4096;  // Characters.
inline constexpr int kDeepestExpression = 64;       // Levels of nesting.

// A failure is INVALID_ARGUMENT, with a message that gives the cause and the place in the text.
absl::StatusOr<Expression> ParseExpression(std::string_view text, ExpressionScope& scope);

}  // namespace posewire
