// The disk space that recordings may take.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <utility>

#include "absl/status/status.h"
#include "common/mutex.h"
#include "engine/limits/limits.h"

namespace posewire {

// Keeps a directory's files within `max-recording-bytes`, and leaves the store a quarter of their
// disk, up to 1 GiB. It only refuses, and deletes nothing. Thread-safe.
class RecordingBudget {
 public:
  RecordingBudget(std::filesystem::path directory, const Limits& limits)
      : directory_(std::move(directory)), limits_(limits) {}

  // Counts bytes that are about to be written, or fails with STORE_FULL.
  absl::Status Spend(uint64_t bytes);

 private:
  void Measure() POSEWIRE_REQUIRES(mutex_);
  absl::Status Check(uint64_t bytes) const POSEWIRE_REQUIRES(mutex_);

  const std::filesystem::path directory_;
  const Limits limits_;

  Mutex mutex_;
  // As last measured, adjusted by what has been spent since.
  uint64_t used_ ABSL_GUARDED_BY(mutex_) = 0;
  uint64_t spare_ ABSL_GUARDED_BY(mutex_) = 0;
  uint64_t reserve_ ABSL_GUARDED_BY(mutex_) = 0;
  std::chrono::steady_clock::time_point measure_after_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace posewire
