#include "client/text/source_text.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "core/base/status.h"

namespace posewire::text {
namespace {

// Keeps an endless device from filling memory.
constexpr size_t kLargestFile = size_t{1} << 30;

absl::Status CannotRead(const std::filesystem::path& path, int error) {
  return Failure(error == ENOENT ? absl::StatusCode::kNotFound : absl::StatusCode::kInvalidArgument,
                 Reason::kUnreadableFile, "",
                 "cannot read " + path.string() + ": " + std::generic_category().message(error));
}

}  // namespace

Position PositionOf(std::string_view text, size_t offset, Position start) {
  const std::string_view before = text.substr(0, offset);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
  if (line.size() < before.size()) start.column = 1;
  return {.line = start.line + static_cast<int>(std::ranges::count(before, '\n')),
          .column = start.column + static_cast<int>(std::ranges::count_if(line, starts_character))};
}

std::filesystem::path ResolvePath(const std::filesystem::path& file, std::string written) {
  if (std::error_code ignored; !std::filesystem::exists(file.parent_path() / written, ignored)) {
    std::ranges::replace(written, '\\', '/');
  }
  return file.parent_path() / written;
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
