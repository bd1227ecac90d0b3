#include "client/import/common/file.h"

#include <cerrno>
#include <cstdint>
#include <fstream>
#include <system_error>

#include "client/import/common/allowance.h"
#include "client/import/common/scene.h"
#include "core/base/status.h"
#include "core/base/utf8.h"

namespace posewire {
namespace {

constexpr uintmax_t kLargestFile = INT32_MAX;
constexpr char32_t kReplacement = 0xFFFD;

std::string FromUtf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](size_t i) -> char32_t {
    if (i + 1 >= bytes.size()) return 0;
    const char32_t first = static_cast<uint8_t>(bytes[i]);
    const char32_t second = static_cast<uint8_t>(bytes[i + 1]);
    return big_endian ? (first << 8U) | second : (second << 8U) | first;
  };
  std::string text;
  for (size_t i = 0; i + 1 < bytes.size(); i += 2) {
    char32_t code = unit(i);
    if ((code & 0xFC00U) == 0xD800 && (unit(i + 2) & 0xFC00U) == 0xDC00) {
      i += 2;
      code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit(i) & 0x3FFU);
    } else if ((code & 0xF800U) == 0xD800) {
      code = kReplacement;
    }
    AppendUtf8(code, text);
  }
  return text;
}

}  // namespace

absl::StatusOr<std::string> ReadAssetBytes(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (status.type() == std::filesystem::file_type::not_found) {
    return Failure(absl::StatusCode::kNotFound, "FILE_NOT_FOUND", "", "no such file");
  }
  if (std::filesystem::is_directory(status)) return BadAsset("this is a folder, not a file");
  const uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return BadAsset("cannot be read: " + error.message());
  if (size > kLargestFile) return BadAsset("files over 2 GiB are not read");

  AllowFor(size);
  std::string bytes(size, '\0');
  std::ifstream stream(path, std::ios::binary);
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) {
    return BadAsset("cannot be read: " + std::generic_category().message(errno));
  }
  if (bytes.starts_with("version https://git-lfs")) {
    return BadAsset("this is a Git LFS pointer, not the file itself; run `git lfs pull`");
  }
  return bytes;
}

std::string AsUtf8(std::string_view text) {
  if (IsUtf8(text)) return std::string(text);
  // Where Windows-1252 differs from Latin-1, from 0x80 on.
  constexpr std::u16string_view kSpecials =
      u"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
  static_assert(kSpecials.size() == 32);
  std::string converted;
  for (const char c : text) {
    const auto byte = static_cast<uint8_t>(c);
    AppendUtf8(byte >= 0x80 && byte < 0xA0 ? kSpecials[byte - 0x80] : byte, converted);
  }
  return converted;
}

std::string DecodeAssetText(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return FromUtf16(bytes.substr(2), false);
  if (bytes.starts_with("\xFE\xFF")) return FromUtf16(bytes.substr(2), true);
  // Without a mark, UTF-16 shows in the zero half of the first character, which is ASCII.
  if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0)) {
    return FromUtf16(bytes, bytes[0] == 0);
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  return AsUtf8(bytes);
}

}  // namespace posewire
