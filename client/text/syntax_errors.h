// Plainer words for the YAML parser's errors.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "client/text/syntax_tree.h"

namespace posewire::text {

// The first byte that no text file holds. The parser would take some of them for the end.
std::optional<SyntaxError> FindControlCharacter(std::string_view text);

// The parser's error, with its likely cause. `open_offset` is where the innermost unfinished list
// or map began.
SyntaxError ExplainSyntaxError(std::string_view text, SyntaxError error, size_t open_offset);

// Advice for a value that starts with `!`.
inline constexpr std::string_view kQuoteTheNot =
    "YAML takes a leading ! for a tag; put the expression in quotes, as in \"!ready\"";

}  // namespace posewire::text
