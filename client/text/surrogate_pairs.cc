#include "client/text/surrogate_pairs.h"

#include <charconv>
#include <optional>

#include "absl/strings/str_format.h"

namespace posewire::text {
namespace {

constexpr size_t kEscapeSize = 6;  // \uXXXX

// The ten bits that a `\uXXXX` at the start of `text` holds, if it is a surrogate from `first` on.
std::optional<unsigned> SurrogateBits(std::string_view text, unsigned first) {
  if (text.size() < kEscapeSize || !text.starts_with("\\u")) return std::nullopt;
  const std::string_view digits = text.substr(2, 4);
  unsigned unit = 0;
  std::from_chars(digits.begin(), digits.end(), unit, 16);
  if (unit >> 10 != first >> 10) return std::nullopt;
  return unit & 0x3FF;
}

// The offset of the quote that ends a string on this line, or npos.
size_t ClosingQuote(std::string_view text, size_t inside) {
  for (size_t i = inside; i < text.size() && text[i] != '\n'; i += text[i] == '\\' ? 2 : 1) {
    if (text[i] == '"') return i;
  }
  return std::string_view::npos;
}

}  // namespace

std::string JoinSurrogatePairs(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  size_t closing = 0;
  for (size_t i = 0; i < text.size();) {
    const auto high = SurrogateBits(text.substr(i), 0xD800);
    const auto low = high ? SurrogateBits(text.substr(i + kEscapeSize), 0xDC00) : std::nullopt;
    if (low && closing <= i) closing = ClosingQuote(text, i);
    if (high && low && closing != std::string_view::npos) {
      out += absl::StrFormat("\\U%08X", 0x10000 + (*high << 10 | *low));
      i += 2 * kEscapeSize;
      continue;
    }
    const size_t length = text[i] == '\\' ? 2 : 1;
    out += text.substr(i, length);
    if (i == closing) out.resize(i + 1, ' ');
    if (text[i] == '\n') closing = 0;
    i += length;
  }
  return out;
}

}  // namespace posewire::text
