// Byte strings to read back later. They stay in memory until there are too many for that.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace posewire::viewer {

// Past 32 MiB it writes to a file without a name in the temporary folder. Not thread-safe.
class BlobStore {
 public:
  using Key = uint64_t;

  BlobStore() = default;
  ~BlobStore();
  BlobStore(const BlobStore&) = delete;
  BlobStore& operator=(const BlobStore&) = delete;

  absl::StatusOr<Key> Add(std::string_view bytes);
  // `key` is one that Add() gave.
  absl::StatusOr<std::string> Get(Key key) const;

 private:
  absl::Status Spill();
  absl::Status Read(uint64_t offset, char* out, size_t size) const;

  int file_ = -1;
  uint64_t spilled_ = 0;
  // What follows the file's bytes. Each string comes after its length.
  std::string held_;
};

}  // namespace posewire::viewer
