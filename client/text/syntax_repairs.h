// Around the YAML parser: what it needs in order to read all JSON, and plainer words for its
// errors.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "client/text/syntax_tree.h"

namespace posewire::text {

// The first byte that no text file holds. The parser would take some of them for the end.
std::optional<SyntaxError> FindControlCharacter(std::string_view text);

// Text of the same meaning that the parser reads correctly. Every value keeps its offset.
std::string PrepareForYaml(std::string_view text);

// YAML allows only spaces for indentation. This puts them for its tabs, with a stop every `width`.
std::string WithSpacesForTabs(std::string_view text, size_t width);

// The fewest of 2, 4 or 8 columns that are more than any line is indented by in spaces, since an
// editor would have put a tab for that many.
size_t LikelyTabWidth(std::string_view text);

// The parser's error, with its likely cause. `open_offset` is where the innermost unfinished list
// or map began.
SyntaxError ExplainSyntaxError(std::string_view text, SyntaxError error, size_t open_offset);

// Advice for a value that starts with `!`.
inline constexpr std::string_view kQuoteTheNot =
    "YAML takes a leading ! for a tag; put the expression in quotes, as in \"!ready\"";

}  // namespace posewire::text
