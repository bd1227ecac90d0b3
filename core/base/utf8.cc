#include "core/base/utf8.h"

#include <algorithm>
#include <array>
#include <bit>

#include "absl/strings/str_format.h"

namespace posewire {

Utf8Character FirstCharacter(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto size = static_cast<size_t>(std::countl_one(lead));
  if (size == 0) return {lead, 1};
  if (size == 1 || size > 4 || size > text.size()) return {};
  char32_t code = lead & (0x7fU >> size);
  for (const char next : text.substr(1, size - 1)) {
    const auto byte = static_cast<unsigned char>(next);
    if ((byte & 0xc0U) != 0x80U) return {};
    code = (code << 6U) | (byte & 0x3fU);
  }
  constexpr std::array<char32_t, 5> kLeastBySize = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  if (code < kLeastBySize[size] || code > 0x10ffff || surrogate) return {};
  return {code, size};
}

bool IsUtf8(std::string_view text) {
  const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
  while (true) {
    text = {std::ranges::find_if_not(text, is_ascii), text.end()};
    if (text.empty()) return true;
    const Utf8Character first = FirstCharacter(text);
    if (!first.code) return false;
    text.remove_prefix(first.size);
  }
}

void AppendUtf8(char32_t code, std::string& text) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int trailing = 1 + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  text += static_cast<char>((0xff80U >> trailing) | (code >> (6 * trailing)));
  for (int i = trailing - 1; i >= 0; --i) {
    text += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3fU));
  }
}

bool IsControlCharacter(char32_t code) {
  return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

std::string ValidUtf8(std::string_view text) {
  std::string valid;
  valid.reserve(text.size());
  while (!text.empty()) {
    const Utf8Character first = FirstCharacter(text);
    if (first.code) {
      valid += text.substr(0, first.size);
    } else {
      absl::StrAppendFormat(&valid, "\\x%02x", static_cast<unsigned char>(text.front()));
    }
    text.remove_prefix(first.size);
  }
  return valid;
}

}  // namespace posewire
