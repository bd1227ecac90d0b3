// Appending to a file without waiting for the disk.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "common/file.h"

namespace posewire {

// A thread of its own hands each piece whole to the operating system, within a few milliseconds if
// the disk keeps up. After a failure the file holds the pieces before it, and takes no more.
// Thread-safe.
class Spool {
 public:
  static constexpr uint64_t kMaxBacklog = uint64_t{64} << 20;

  explicit Spool(File file, uint64_t max_backlog = kMaxBacklog);
  // Does not wait: the thread writes what is left, and closes the file.
  ~Spool();
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;

  // Fails if an earlier piece did, or if more than `max_backlog` bytes already wait. `mark` is any
  // number by which the caller knows the piece.
  absl::Status Append(std::string piece, uint64_t mark);
  // After a failure, the mark of the first piece that the file lacks.
  uint64_t lost_mark() const;

  // Waits until the operating system has all that was appended, or for `patience` at most.
  absl::Status Flush(std::optional<std::chrono::milliseconds> patience = std::nullopt);

  // Waits until the disk has it.
  absl::Status Sync();

  // The file's size with and without the pieces that wait.
  uint64_t appended_size() const;
  uint64_t written_size() const;

 private:
  struct Shared;

  std::shared_ptr<Shared> shared_;
  uint64_t max_backlog_;
};

}  // namespace posewire
