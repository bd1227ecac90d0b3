#include "engine/archive/spool.h"

#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/mutex.h"
#include "common/thread.h"
#include "core/base/status.h"

namespace posewire {

struct Spool::Shared {
  struct Piece {
    std::string bytes;
    uint64_t mark;
  };

  explicit Shared(File opened) : file(std::move(opened)) {}

  void Run() {
    // A stream of appends finds the thread resting rather than idle, and pays for no wake-up.
    constexpr auto kRest = std::chrono::milliseconds(20);
    const MutexLock lock(mutex);
    while (failure.ok() && (!closed || !pieces.empty())) {
      idle = true;
      while (!closed && pieces.empty()) wanted.Wait(mutex);
      idle = false;
      WriteWaiting();
      const auto until = std::chrono::steady_clock::now() + kRest;
      while (!closed && !std::exchange(urged, false) && wanted.WaitUntil(mutex, until)) continue;
    }
  }

  void WriteWaiting() POSEWIRE_REQUIRES(mutex) {
    const std::vector<Piece> taken = std::exchange(pieces, {});
    absl::Status status;
    auto piece = taken.begin();
    RunUnlocked(mutex, [&] {
      while (piece != taken.end() && (status = file.Append(piece->bytes)).ok()) ++piece;
    });
    if (piece != taken.end()) lost_mark = piece->mark;
    written = file.size();
    failure.Update(status);
    progressed.SignalAll();
  }

  File file;
  Mutex mutex;
  CondVar wanted;
  CondVar progressed;
  std::vector<Piece> pieces ABSL_GUARDED_BY(mutex);
  uint64_t appended ABSL_GUARDED_BY(mutex) = file.size();
  uint64_t written ABSL_GUARDED_BY(mutex) = file.size();
  absl::Status failure ABSL_GUARDED_BY(mutex);
  uint64_t lost_mark ABSL_GUARDED_BY(mutex) = 0;
  bool idle ABSL_GUARDED_BY(mutex) = false;
  bool urged ABSL_GUARDED_BY(mutex) = false;
  bool closed ABSL_GUARDED_BY(mutex) = false;
};

Spool::Spool(File file, uint64_t max_backlog)
    : shared_(std::make_shared<Shared>(std::move(file))), max_backlog_(max_backlog) {
  std::thread writer;
  if (const absl::Status started = StartThread(writer, [shared = shared_] { shared->Run(); });
      !started.ok()) {
    shared_->failure = started;
    return;
  }
  // Joining it would let a disk that hangs hold up whoever lets go of the spool.
  writer.detach();
}

Spool::~Spool() {
  const MutexLock lock(shared_->mutex);
  shared_->closed = true;
  shared_->wanted.Signal();
}

absl::Status Spool::Append(std::string piece, uint64_t mark) {
  const MutexLock lock(shared_->mutex);
  POSEWIRE_RETURN_IF_ERROR(shared_->failure);
  shared_->lost_mark = mark;
  if (const uint64_t backlog = shared_->appended - shared_->written; backlog > max_backlog_) {
    return Failure(absl::StatusCode::kResourceExhausted, Reason::kFileError, "",
                   absl::StrCat("the disk is ", backlog, " bytes behind"));
  }
  shared_->appended += piece.size();
  shared_->pieces.push_back({std::move(piece), mark});
  if (shared_->idle) shared_->wanted.Signal();
  return absl::OkStatus();
}

uint64_t Spool::lost_mark() const {
  const MutexLock lock(shared_->mutex);
  return shared_->lost_mark;
}

absl::Status Spool::Flush(std::optional<std::chrono::milliseconds> patience) {
  const auto start = std::chrono::steady_clock::now();
  const MutexLock lock(shared_->mutex);
  const uint64_t goal = shared_->appended;
  shared_->urged = true;
  shared_->wanted.Signal();
  for (bool in_time = true; shared_->written < goal && shared_->failure.ok();) {
    if (!in_time) {
      return Failure(absl::StatusCode::kUnavailable, Reason::kFileError, "", "the disk is slow");
    }
    if (patience) {
      in_time = shared_->progressed.WaitUntil(shared_->mutex, start + *patience);
    } else {
      shared_->progressed.Wait(shared_->mutex);
    }
  }
  return shared_->failure;
}

absl::Status Spool::Sync() {
  POSEWIRE_RETURN_IF_ERROR(Flush());
  return shared_->file.Sync();
}

uint64_t Spool::appended_size() const {
  const MutexLock lock(shared_->mutex);
  return shared_->appended;
}

uint64_t Spool::written_size() const {
  const MutexLock lock(shared_->mutex);
  return shared_->written;
}

}  // namespace posewire
