// Appending to a file without waiting for the disk.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "common/file.h"

namespace posewire {

// Is asked before each write, with its size. A refusal fails the spool.
using WriteBudget = std::function<absl::Status(uint64_t bytes)>;

// A thread of its own hands each piece whole to the operating system, within a few milliseconds if
// the disk keeps up. After a failure the file holds the pieces before it, and takes no more.
// Thread-safe.
class Spool {
 public:
  static constexpr uint64_t kMaxBacklog = uint64_t{64} << 20;

  // Gives the bytes to write for a piece. Pieces are encoded in order, one at a time, and never by
  // Append(). `hurry` says that the spool is falling behind.
  using Encoder = std::function<std::string(std::string piece, bool hurry)>;

  // `budget` may be empty.
  explicit Spool(File file, uint64_t max_backlog = kMaxBacklog, WriteBudget budget = {});
  // Does not wait: the thread writes what is left, and closes the file.
  ~Spool();
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;

  // Fails if an earlier piece did, or if more than `max_backlog` bytes already wait. `mark` is any
  // number by which the caller knows the piece. `encoder` may be empty.
  absl::Status Append(std::string piece, uint64_t mark, Encoder encoder = {});
  // After a failure, the mark of the first piece that the file lacks.
  uint64_t lost_mark() const;

  // Waits until the operating system has all that was appended, or for `patience` at most.
  absl::Status Flush(std::optional<std::chrono::milliseconds> patience = std::nullopt);

  // Waits until the disk has it.
  absl::Status Sync();

  // The file's size once it has all that has been appended so far. The function may have to encode
  // some of that, but does not wait for the disk.
  std::function<uint64_t()> SizeLater() const;
  uint64_t appended_size() const { return SizeLater()(); }
  uint64_t written_size() const;

 private:
  struct Shared;

  std::shared_ptr<Shared> shared_;
};

}  // namespace posewire
