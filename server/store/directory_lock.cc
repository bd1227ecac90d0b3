#include "server/store/directory_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <thread>

#include "server/store/failures.h"

namespace posewire {
namespace {

absl::Status CannotUse(const std::filesystem::path& directory, std::error_code cause) {
  const bool full = cause.value() == ENOSPC || cause.value() == EDQUOT;
  return full ? StoreFull(directory.string(), cause.message())
              : StoreRefused(directory.string(), cause.message());
}

}  // namespace

absl::StatusOr<std::unique_ptr<DirectoryLock>> DirectoryLock::Take(
    const std::filesystem::path& directory, std::chrono::milliseconds patience) {
  std::error_code cause;
  std::filesystem::create_directories(directory, cause);
  if (cause) return CannotUse(directory, cause);
  const int file = open((directory / "store.lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0644);
  if (file < 0) return CannotUse(directory, {errno, std::generic_category()});
  std::unique_ptr<DirectoryLock> lock(new DirectoryLock(file));

  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (flock(file, LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) return CannotUse(directory, {errno, std::generic_category()});
    if (std::chrono::steady_clock::now() >= deadline) {
      return StoreUnavailable(directory.string(),
                              "another server is using it; give each its own --data-dir, or let "
                              "them share a Redis with --store");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return lock;
}

DirectoryLock::~DirectoryLock() {
  // Closing alone would leave it locked while a forked child has the file.
  flock(file_, LOCK_UN);
  close(file_);
}

}  // namespace posewire
