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
    uint64_t mark = 0;
    Encoder encoder;
    // Its part of the backlog, which is its size as it was appended.
    uint64_t weight = 0;
    // Where it ends in the file, once it is encoded.
    uint64_t end = 0;
  };
  using Pieces = std::vector<std::shared_ptr<Piece>>;

  Shared(File opened, uint64_t max_backlog, WriteBudget budget)
      : file(std::move(opened)), max_backlog(max_backlog), budget(std::move(budget)) {}

  void Run() {
    // A stream of appends finds the thread resting rather than idle, and pays for no wake-up.
    constexpr auto kRest = std::chrono::milliseconds(20);
    const MutexLock lock(mutex);
    while (failure.ok() && (!closed || done < appended)) {
      idle = true;
      while (!closed && done == appended) wanted.Wait(mutex);
      idle = false;
      RunUnlocked(mutex, [this] { EncodeWaiting(); });
      WriteEncoded();
      const auto until = std::chrono::steady_clock::now() + kRest;
      while (!closed && !std::exchange(urged, false) && wanted.WaitUntil(mutex, until)) continue;
    }
  }

  void EncodeWaiting() {
    const MutexLock in_order(encoding);
    MutexLock lock(mutex);
    const Pieces taken = std::exchange(waiting, {});
    const bool hurry = appended - done > max_backlog / 8;
    lock.Unlock();
    for (const auto& piece : taken) {
      if (piece->encoder) piece->bytes = piece->encoder(std::move(piece->bytes), hurry);
      piece->end = encoded_size += piece->bytes.size();
    }
    lock.Lock();
    encoded.insert(encoded.end(), taken.begin(), taken.end());
  }

  void WriteEncoded() POSEWIRE_REQUIRES(mutex) {
    const Pieces taken = std::exchange(encoded, {});
    absl::Status status;
    uint64_t weight = 0;
    auto piece = taken.begin();
    RunUnlocked(mutex, [&] {
      for (; piece != taken.end(); weight += (*piece++)->weight) {
        const std::string bytes = std::move((*piece)->bytes);
        if (budget) status = budget(bytes.size());
        if (status.ok()) status = file.Append(bytes);
        if (!status.ok()) break;
      }
    });
    if (piece != taken.end()) lost_mark = (*piece)->mark;
    done += weight;
    written = file.size();
    failure.Update(status);
    progressed.SignalAll();
  }

  File file;
  const uint64_t max_backlog;
  const WriteBudget budget;

  Mutex encoding ABSL_ACQUIRED_BEFORE(mutex);
  uint64_t encoded_size ABSL_GUARDED_BY(encoding) = file.size();

  Mutex mutex;
  CondVar wanted;
  CondVar progressed;
  Pieces waiting ABSL_GUARDED_BY(mutex);
  Pieces encoded ABSL_GUARDED_BY(mutex);
  std::shared_ptr<const Piece> last ABSL_GUARDED_BY(mutex) = std::make_shared<Piece>(Piece{
      .end = file.size()});
  // The weights of all pieces, and of those that are written.
  uint64_t appended ABSL_GUARDED_BY(mutex) = 0;
  uint64_t done ABSL_GUARDED_BY(mutex) = 0;
  uint64_t written ABSL_GUARDED_BY(mutex) = file.size();
  absl::Status failure ABSL_GUARDED_BY(mutex);
  uint64_t lost_mark ABSL_GUARDED_BY(mutex) = 0;
  bool idle ABSL_GUARDED_BY(mutex) = false;
  bool urged ABSL_GUARDED_BY(mutex) = false;
  bool closed ABSL_GUARDED_BY(mutex) = false;
};

Spool::Spool(File file, uint64_t max_backlog, WriteBudget budget)
    : shared_(std::make_shared<Shared>(std::move(file), max_backlog, std::move(budget))) {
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

absl::Status Spool::Append(std::string piece, uint64_t mark, Encoder encoder) {
  const MutexLock lock(shared_->mutex);
  POSEWIRE_RETURN_IF_ERROR(shared_->failure);
  shared_->lost_mark = mark;
  if (const uint64_t backlog = shared_->appended - shared_->done; backlog > shared_->max_backlog) {
    return Failure(absl::StatusCode::kResourceExhausted, Reason::kFileError, "",
                   absl::StrCat("the disk is ", backlog, " bytes behind"));
  }
  const uint64_t weight = piece.size();
  shared_->appended += weight;
  shared_->last = shared_->waiting.emplace_back(std::make_shared<Shared::Piece>(
      Shared::Piece{std::move(piece), mark, std::move(encoder), weight}));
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
  for (bool in_time = true; shared_->done < goal && shared_->failure.ok();) {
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

std::function<uint64_t()> Spool::SizeLater() const {
  const MutexLock lock(shared_->mutex);
  return [shared = shared_, last = shared_->last] {
    shared->EncodeWaiting();
    return last->end;
  };
}

uint64_t Spool::written_size() const {
  const MutexLock lock(shared_->mutex);
  return shared_->written;
}

}  // namespace posewire
