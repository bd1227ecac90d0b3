#include "server/archive/spool.h"

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/status.h"
#include "server/sessions/thread.h"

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
    std::unique_lock lock(mutex);
    while (failure.ok() && (!closed || !pieces.empty())) {
      idle = true;
      wanted.wait(lock, [this] { return closed || !pieces.empty(); });
      idle = false;
      WriteWaiting(lock);
      wanted.wait_for(lock, kRest, [this] { return closed || std::exchange(urged, false); });
    }
  }

  void WriteWaiting(std::unique_lock<std::mutex>& lock) {
    const std::vector<Piece> taken = std::exchange(pieces, {});
    lock.unlock();
    absl::Status status;
    auto piece = taken.begin();
    while (piece != taken.end() && (status = file.Append(piece->bytes)).ok()) ++piece;
    lock.lock();
    if (piece != taken.end()) lost_mark = piece->mark;
    written = file.size();
    failure.Update(status);
    progressed.notify_all();
  }

  File file;
  std::mutex mutex;
  std::condition_variable wanted;
  std::condition_variable progressed;
  std::vector<Piece> pieces;
  uint64_t appended = file.size();
  uint64_t written = file.size();
  absl::Status failure;
  uint64_t lost_mark = 0;
  bool idle = false;
  bool urged = false;
  bool closed = false;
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
  const std::lock_guard lock(shared_->mutex);
  shared_->closed = true;
  shared_->wanted.notify_one();
}

absl::Status Spool::Append(std::string piece, uint64_t mark) {
  const std::lock_guard lock(shared_->mutex);
  POSEWIRE_RETURN_IF_ERROR(shared_->failure);
  shared_->lost_mark = mark;
  if (const uint64_t backlog = shared_->appended - shared_->written; backlog > max_backlog_) {
    return Failure(absl::StatusCode::kResourceExhausted, "FILE_ERROR", "",
                   absl::StrCat("the disk is ", backlog, " bytes behind"));
  }
  shared_->appended += piece.size();
  shared_->pieces.push_back({std::move(piece), mark});
  if (shared_->idle) shared_->wanted.notify_one();
  return absl::OkStatus();
}

uint64_t Spool::lost_mark() const {
  const std::lock_guard lock(shared_->mutex);
  return shared_->lost_mark;
}

absl::Status Spool::Flush(std::optional<std::chrono::milliseconds> patience) {
  std::unique_lock lock(shared_->mutex);
  const auto done = [this, goal = shared_->appended] {
    return shared_->written >= goal || !shared_->failure.ok();
  };
  shared_->urged = true;
  shared_->wanted.notify_one();
  if (!patience) {
    shared_->progressed.wait(lock, done);
  } else if (!shared_->progressed.wait_for(lock, *patience, done)) {
    return Failure(absl::StatusCode::kUnavailable, "FILE_ERROR", "", "the disk is slow");
  }
  return shared_->failure;
}

absl::Status Spool::Sync() {
  POSEWIRE_RETURN_IF_ERROR(Flush());
  return shared_->file.Sync();
}

uint64_t Spool::appended_size() const {
  const std::lock_guard lock(shared_->mutex);
  return shared_->appended;
}

uint64_t Spool::written_size() const {
  const std::lock_guard lock(shared_->mutex);
  return shared_->written;
}

}  // namespace posewire
