// Text as editors save it, made uniform.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace posewire::text {

// Counted from 1. A column counts characters, not bytes.
struct Position {
  int line = 0;
  int column = 0;
};

// The bytes as UTF-8 with "\n" line ends and no byte order mark. They may be UTF-8, UTF-16 or
// UTF-32, with any line ends. Bytes that are not valid UTF-8 stay, since a comment may hold them.
std::string Normalise(std::string_view bytes);

// `start` is where the text begins, if it is part of a longer one.
Position PositionOf(std::string_view text, size_t offset, Position start = {1, 1});

// All of a file or pipe. A failure names the path and the cause.
absl::StatusOr<std::string> ReadBytes(const std::filesystem::path& path);

}  // namespace posewire::text
