#include "engine/sessions/recording_budget.h"

#include <algorithm>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "core/base/status.h"

namespace posewire {

absl::Status RecordingBudget::Spend(uint64_t bytes) {
  const MutexLock lock(mutex_);
  // Other servers and programs write and delete too.
  if (std::chrono::steady_clock::now() >= measure_after_ || !Check(bytes).ok()) Measure();
  POSEWIRE_RETURN_IF_ERROR(Check(bytes));
  used_ += bytes;
  spare_ -= bytes;
  return absl::OkStatus();
}

void RecordingBudget::Measure() {
  namespace fs = std::filesystem;
  measure_after_ = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  used_ = 0;
  std::error_code cause;
  for (fs::directory_iterator entry(directory_, cause); entry != fs::directory_iterator();
       entry.increment(cause)) {
    std::error_code gone;
    if (const uint64_t size = entry->file_size(gone); !gone) used_ += size;
  }
  // What cannot be measured is given as the largest number, or as no capacity.
  const fs::space_info disk = fs::space(directory_, cause);
  reserve_ = std::min<uint64_t>(disk.capacity / 4, kGibibyte);
  spare_ = disk.capacity == 0 ? kBoundlessBytes
                              : disk.available - std::min<uint64_t>(disk.available, reserve_);
}

absl::Status RecordingBudget::Check(uint64_t bytes) const {
  if (used_ + bytes > limits_.recording_bytes) {
    return limits_.Refuse(&Limits::recording_bytes, "",
                          absl::StrCat("recordings take ", used_, " bytes, so delete some"));
  }
  if (bytes <= spare_) return absl::OkStatus();
  return Failure(Reason::kStoreFull, "",
                 absl::StrCat("the disk of ", directory_.string(), " is nearly full, and its last ",
                              reserve_, " bytes are kept for checkpoints"));
}

}  // namespace posewire
