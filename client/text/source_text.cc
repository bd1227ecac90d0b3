#include "client/text/source_text.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "core/base/status.h"
#include "core/base/utf8.h"

namespace posewire::text {
namespace {

// Keeps an endless device from filling memory.
constexpr size_t kLargestFile = size_t{1} << 30;

struct WideEncoding {
  size_t unit_size;
  bool big_endian;
};

char32_t UnitAt(std::string_view bytes, size_t at, WideEncoding encoding) {
  char32_t unit = 0;
  for (size_t i = 0; i < encoding.unit_size; ++i) {
    const size_t byte = encoding.big_endian ? i : encoding.unit_size - 1 - i;
    unit = unit << 8 | static_cast<unsigned char>(bytes[at + byte]);
  }
  return unit;
}

std::string Narrowed(std::string_view bytes, WideEncoding encoding) {
  std::string text;
  const size_t size = encoding.unit_size;
  size_t at = 0;
  for (; at + size <= bytes.size(); at += size) {
    char32_t code = UnitAt(bytes, at, encoding);
    if (code >> 10 == 0xD800 >> 10 && at + 2 * size <= bytes.size()) {
      const char32_t low = UnitAt(bytes, at + size, encoding);
      if (low >> 10 == 0xDC00 >> 10) {
        code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
        at += size;
      }
    }
    AppendUtf8(std::min<char32_t>(code, 0x110000), text);
  }
  // Part of a character is left over. A NUL stands for it, so that the text is refused.
  if (at < bytes.size()) text += '\0';
  return text;
}

// As YAML specifies, a wide encoding shows in the first character: a byte order mark, or ASCII.
std::string AsUtf8(std::string_view bytes) {
  for (const WideEncoding encoding : {WideEncoding{4, false}, {4, true}, {2, false}, {2, true}}) {
    if (bytes.size() < encoding.unit_size) continue;
    const char32_t first = UnitAt(bytes, 0, encoding);
    if (first == 0xFEFF || (first > 0 && first < 0x80)) return Narrowed(bytes, encoding);
  }
  return std::string(bytes);
}

absl::Status CannotRead(const std::filesystem::path& path, int error) {
  return Failure(error == ENOENT ? absl::StatusCode::kNotFound : absl::StatusCode::kInvalidArgument,
                 "UNREADABLE_FILE", "",
                 "cannot read " + path.string() + ": " + std::generic_category().message(error));
}

}  // namespace

std::string Normalise(std::string_view bytes) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  const std::string utf8 = AsUtf8(bytes);
  std::string_view rest = utf8;
  while (rest.starts_with(kByteOrderMark)) rest.remove_prefix(kByteOrderMark.size());

  std::string text;
  text.reserve(rest.size());
  for (size_t i = 0; i < rest.size(); ++i) {
    if (rest.substr(i, 2) != "\r\n") text += rest[i] == '\r' ? '\n' : rest[i];
  }
  return text;
}

Position PositionOf(std::string_view text, size_t offset, Position start) {
  const std::string_view before = text.substr(0, offset);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
  if (line.size() < before.size()) start.column = 1;
  return {.line = start.line + static_cast<int>(std::ranges::count(before, '\n')),
          .column = start.column + static_cast<int>(std::ranges::count_if(line, starts_character))};
}

absl::StatusOr<std::string> ReadBytes(const std::filesystem::path& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             &std::fclose);
  if (file == nullptr) return CannotRead(path, errno);
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (std::feof(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (std::ferror(file.get()) != 0) return CannotRead(path, errno);
    if (bytes.size() > kLargestFile) return CannotRead(path, EFBIG);
  }
  return bytes;
}

}  // namespace posewire::text
