// Splits the text of an expression into tokens.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace posewire {

struct ExpressionToken {
  enum class Kind : uint8_t { kNumber, kName, kQuoted, kSymbol, kEnd };

  Kind kind = Kind::kEnd;
  // As written, quotes included: a view into the expression's text.
  std::string_view text;
  double number = 0;
};

// The last token is of kind kEnd.
absl::StatusOr<std::vector<ExpressionToken>> TokenizeExpression(std::string_view text);

// A failure for `cause`, which says where `part` starts in the `text` that it is a view into.
absl::Status ExpressionError(std::string_view text, std::string_view part, std::string_view cause);

}  // namespace posewire
