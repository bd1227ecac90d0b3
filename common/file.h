// Files, with failures that name the path and the cause.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/status/statusor.h"

namespace posewire {

// "cannot `action` `path`: cause", for the reason FILE_ERROR.
absl::Status FileError(std::string_view action, const std::filesystem::path& path,
                       std::error_code cause);

// The same failure, with the path before its message. OK stays OK.
absl::Status InFile(const std::filesystem::path& path, const absl::Status& status);

// An open regular file.
class File {
 public:
  static absl::StatusOr<File> Open(const std::filesystem::path& path);
  // Fails with ALREADY_EXISTS if there is one.
  static absl::StatusOr<File> Create(const std::filesystem::path& path);
  // Cuts it to `size`, to append from there. Fails if it is shorter, or if whoever created or
  // reopened it, in any process, still has it open after a second.
  static absl::StatusOr<File> Reopen(const std::filesystem::path& path, uint64_t size);

  File(File&& other) noexcept
      : path_(std::move(other.path_)),
        descriptor_(std::exchange(other.descriptor_, -1)),
        size_(other.size_) {}
  File& operator=(File&&) = delete;
  ~File();

  // As opened, plus what has been appended.
  uint64_t size() const { return size_; }

  // Fewer than `count` bytes only at the end of the file.
  absl::StatusOr<std::string> Read(uint64_t offset, uint64_t count) const;

  // All of it or none of it.
  absl::Status Append(std::string_view bytes);

  // Replaces bytes that are already there.
  absl::Status Overwrite(uint64_t offset, std::string_view bytes);

  // Waits until the disk has it.
  absl::Status Sync();

 private:
  File(std::filesystem::path path, int descriptor)
      : path_(std::move(path)), descriptor_(descriptor) {}

  std::filesystem::path path_;
  int descriptor_;
  uint64_t size_ = 0;
};

absl::StatusOr<std::string> ReadWholeFile(const std::filesystem::path& path);

// Puts a file with these bytes in place of any that is there, in one move.
absl::Status ReplaceFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace posewire
