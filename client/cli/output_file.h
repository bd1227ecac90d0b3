// A file that appears whole or not at all.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

#include "absl/status/statusor.h"

namespace posewire::cli {

// Writes beside the path, and takes its place on Commit(). A pipe or device is written directly.
// Failures name the path and the cause.
class OutputFile {
 public:
  static absl::StatusOr<std::unique_ptr<OutputFile>> Open(const std::filesystem::path& path);

  // Without Commit(), whatever was at the path stays.
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  absl::Status Write(std::string_view bytes);
  absl::Status Commit();

 private:
  OutputFile() = default;

  absl::Status LastError() const;

  std::filesystem::path path_;
  std::filesystem::path draft_;  // Empty when writing directly.
  std::FILE* file_ = nullptr;
};

// With its parents. One that exists is left as it is.
absl::Status MakeFolder(const std::filesystem::path& folder);

absl::Status WriteWholeFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace posewire::cli
