// Reading a file, and places in its text.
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

// `start` is where the text begins, if it is part of a longer one.
Position PositionOf(std::string_view text, size_t offset, Position start = {1, 1});

// A path that `file` gives, relative to its folder. One written on Windows works everywhere.
std::filesystem::path ResolvePath(const std::filesystem::path& file, std::string written);

// All of a file or pipe. A failure names the path and the cause.
absl::StatusOr<std::string> ReadBytes(const std::filesystem::path& path);

}  // namespace posewire::text
