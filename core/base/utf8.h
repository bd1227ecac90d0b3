// Text from outside, which may not be UTF-8, and may hold characters that act instead of showing.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace posewire {

struct Utf8Character {
  // Nothing for a byte that starts no valid sequence.
  std::optional<char32_t> code;
  size_t size = 1;
};

// `text` is not empty.
Utf8Character FirstCharacter(std::string_view text);

bool IsUtf8(std::string_view text);

// Controls, line separators, and the marks that reorder the text around them.
bool IsControlCharacter(char32_t code);

// The text, with `\xNN` for each byte that is not part of UTF-8. Protobuf's strings need this.
std::string ValidUtf8(std::string_view text);

}  // namespace posewire
