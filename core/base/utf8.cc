#include "core/base/utf8.h"

#include <utf8proc.h>

#include <algorithm>

#include "absl/strings/str_format.h"

namespace posewire {

Utf8Character FirstCharacter(std::string_view text) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t size = utf8proc_iterate(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  if (size <= 0) return {};
  return {static_cast<char32_t>(code), static_cast<size_t>(size)};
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
