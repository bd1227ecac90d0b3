// YAML allows only spaces for indentation. A file that is indented by tabs alone is read too.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace posewire::text {

enum class Indentation : uint8_t { kSpaces, kTabs, kMixed };

// Blank lines and comments do not count. Nor does anything in a document that starts with a
// bracket, as JSON does, since its indentation means nothing: that gives kSpaces.
Indentation IndentationOf(std::string_view text);

// Puts two spaces, the width of a list's "- ", for each tab that starts a line.
std::string ExpandLeadingTabs(std::string_view text);

}  // namespace posewire::text
