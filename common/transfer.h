// Things too large for one message, on their way in and out.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "common/file.h"
#include "posewire/v1/library.pb.h"

namespace posewire {

// Well under the 4 MiB that gRPC clients accept by default.
inline constexpr uint64_t kChunkSize = 1 << 20;

// Joins chunks, and makes sure that all have come: a broken stream can look like one that ended.
class Upload {
 public:
  // Protobuf parses nothing larger.
  static constexpr uint64_t kLargest = (uint64_t{1} << 31) - 1;

  absl::Status Add(const v1::Chunk& chunk);
  absl::StatusOr<std::string> Finish();

 private:
  std::optional<uint64_t> total_size_;
  std::string bytes_;
};

// Cuts bytes, or the start of a file, into chunks.
class Download {
 public:
  explicit Download(std::string bytes) : size_(bytes.size()), bytes_(std::move(bytes)) {}
  Download(File file, uint64_t size) : size_(size), file_(std::move(file)) {}

  // False after the last.
  absl::StatusOr<bool> Next(v1::Chunk* chunk);

 private:
  uint64_t size_;
  uint64_t position_ = 0;
  std::string bytes_;
  std::optional<File> file_;
};

}  // namespace posewire
