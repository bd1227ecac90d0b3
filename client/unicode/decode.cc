#include "client/unicode/decode.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace posewire {
namespace {

struct ByteOrderMark {
  std::string_view bytes;
  const char* encoding;
};

// UTF-32LE comes first, because its mark starts with that of UTF-16LE.
constexpr std::array<ByteOrderMark, 4> kWideMarks = {{{{"\xFF\xFE\0\0", 4}, "UTF-32LE"},
                                                      {{"\0\0\xFE\xFF", 4}, "UTF-32BE"},
                                                      {"\xFF\xFE", "UTF-16LE"},
                                                      {"\xFE\xFF", "UTF-16BE"}}};
constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

absl::StatusOr<std::string> Convert(std::string_view bytes, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    return absl::InvalidArgumentError("this system cannot read " + encoding + "; save it as UTF-8");
  }
  // Two bytes become at most three. iconv() does not write to its input.
  std::string text(bytes.size() / 2 * 3, '\0');
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left > 0) {
    return absl::InvalidArgumentError("the file is cut off, or is not the " + encoding +
                                      " that its byte order mark declares");
  }
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace

absl::StatusOr<std::string> DecodeText(std::string_view bytes) {
  const auto* mark = std::ranges::find_if(
      kWideMarks, [bytes](const ByteOrderMark& wide) { return bytes.starts_with(wide.bytes); });
  if (mark == kWideMarks.end() && bytes.substr(0, 2).find('\0') != std::string_view::npos) {
    return absl::InvalidArgumentError(
        "this is not UTF-8 text, and it has no byte order mark; save it as UTF-8");
  }
  absl::StatusOr<std::string> text =
      mark == kWideMarks.end() ? std::string(bytes) : Convert(bytes, mark->encoding);
  if (!text.ok()) return text;
  std::string_view rest = *text;
  while (rest.starts_with(kUtf8Mark)) rest.remove_prefix(kUtf8Mark.size());
  text->erase(0, text->size() - rest.size());
  return text;
}

}  // namespace posewire
