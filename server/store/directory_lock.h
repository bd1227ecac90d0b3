// Keeps a second server out of a data directory.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"

namespace posewire {

// Held until it is destroyed or its process ends, however that happens.
class DirectoryLock {
 public:
  // Creates the directory if need be, and waits a while for a holder that may be on its way out.
  static absl::StatusOr<std::unique_ptr<DirectoryLock>> Take(const std::filesystem::path& directory,
                                                             std::chrono::milliseconds patience);
  ~DirectoryLock();
  DirectoryLock(const DirectoryLock&) = delete;
  DirectoryLock& operator=(const DirectoryLock&) = delete;

 private:
  explicit DirectoryLock(int file) : file_(file) {}

  int file_;
};

}  // namespace posewire
