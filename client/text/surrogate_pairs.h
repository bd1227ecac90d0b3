// JSON escapes a character past U+FFFF as a pair of surrogates, which yaml-cpp refuses.
#pragma once

#include <string>
#include <string_view>

namespace posewire::text {

// Writes each pair as YAML's one escape. That is two bytes shorter, so spaces after the string keep
// every later offset as it was.
std::string JoinSurrogatePairs(std::string_view text);

}  // namespace posewire::text
