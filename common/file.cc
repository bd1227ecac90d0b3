#include "common/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <thread>
#include <tuple>

#include "common/naming.h"
#include "core/base/status.h"

namespace posewire {
namespace {

std::error_code LastError() { return {errno, std::generic_category()}; }

absl::StatusCode CodeOf(std::error_code cause) {
  if (cause == std::errc::no_such_file_or_directory) return absl::StatusCode::kNotFound;
  if (cause == std::errc::file_exists) return absl::StatusCode::kAlreadyExists;
  if (cause == std::errc::no_space_on_device || cause == std::errc::file_too_large) {
    return absl::StatusCode::kResourceExhausted;
  }
  return absl::StatusCode::kFailedPrecondition;
}

}  // namespace

absl::Status FileError(std::string_view action, const std::filesystem::path& path,
                       std::error_code cause) {
  return Failure(CodeOf(cause), Reason::kFileError, "",
                 "cannot " + std::string(action) + " " + path.string() + ": " + cause.message());
}

absl::Status InFile(const std::filesystem::path& path, const absl::Status& status) {
  if (status.ok()) return status;
  v1::Error error = ToError(status);
  if (error.reason() == ReasonText(Reason::kFileError)) return status;
  error.set_message(path.string() + ": " + std::string(status.message()));
  error.clear_field();
  return FromError(error);
}

absl::StatusOr<File> File::Open(const std::filesystem::path& path) {
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  File file(path, open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat facts{};
  if (file.descriptor_ < 0 || fstat(file.descriptor_, &facts) != 0) {
    return FileError("read", path, LastError());
  }
  if (!S_ISREG(facts.st_mode)) {
    const auto cause = S_ISDIR(facts.st_mode) ? std::errc::is_a_directory : std::errc::invalid_seek;
    return FileError("read", path, std::make_error_code(cause));
  }
  file.size_ = facts.st_size;
  return file;
}

absl::StatusOr<File> File::Create(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) return FileError("create", path, LastError());
  // Where the file system has no locks, only Reopen() suffers.
  std::ignore = flock(descriptor, LOCK_EX | LOCK_NB);
  return File(path, descriptor);
}

absl::StatusOr<File> File::Reopen(const std::filesystem::path& path, uint64_t size) {
  File file(path, open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NONBLOCK));
  if (file.descriptor_ < 0) return FileError("write", path, LastError());
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  while (flock(file.descriptor_, LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) return FileError("lock", path, LastError());
    if (std::chrono::steady_clock::now() > deadline) {
      return Failure(absl::StatusCode::kFailedPrecondition, Reason::kFileError, "",
                     "another writer still has " + path.string() + " open");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  struct stat facts{};
  if (fstat(file.descriptor_, &facts) != 0) return FileError("write", path, LastError());
  if (std::cmp_less(facts.st_size, size)) {
    return Failure(absl::StatusCode::kDataLoss, Reason::kFileError, "",
                   path.string() + " lacks the end of what was written to it");
  }
  if (ftruncate(file.descriptor_, static_cast<off_t>(size)) != 0) {
    return FileError("write", path, LastError());
  }
  file.size_ = size;
  return file;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::StatusOr<std::string> File::Read(uint64_t offset, uint64_t count) const {
  std::string bytes(std::min(count, size_ - std::min(offset, size_)), '\0');
  size_t done = 0;
  while (done < bytes.size()) {
    const ssize_t got =
        pread(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (got == 0) break;
    if (got < 0 && errno != EINTR) return FileError("read", path_, LastError());
    done += std::max<ssize_t>(got, 0);
  }
  bytes.resize(done);
  return bytes;
}

absl::Status File::Append(std::string_view bytes) {
  absl::Status status = Overwrite(size_, bytes);
  if (status.ok()) {
    size_ += bytes.size();
  } else {
    // If this fails too, readers find the file cut off and say so.
    std::ignore = ftruncate(descriptor_, static_cast<off_t>(size_));
  }
  return status;
}

absl::Status File::Overwrite(uint64_t offset, std::string_view bytes) {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t put =
        pwrite(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (put < 0 && errno != EINTR) return FileError("write", path_, LastError());
    done += std::max<ssize_t>(put, 0);
  }
  return absl::OkStatus();
}

absl::Status File::Sync() {
  return fdatasync(descriptor_) == 0 ? absl::OkStatus() : FileError("write", path_, LastError());
}

absl::StatusOr<std::string> ReadWholeFile(const std::filesystem::path& path) {
  POSEWIRE_ASSIGN_OR_RETURN(const File file, File::Open(path));
  return file.Read(0, file.size());
}

absl::Status ReplaceFile(const std::filesystem::path& path, std::string_view bytes) {
  const std::filesystem::path draft = MakeUpName(path.string());
  POSEWIRE_ASSIGN_OR_RETURN(File file, File::Create(draft));
  absl::Status status = file.Append(bytes);
  // Otherwise a power cut could leave the name on an empty file.
  if (status.ok()) status = file.Sync();
  std::error_code cause;
  if (status.ok()) std::filesystem::rename(draft, path, cause);
  if (cause) status = FileError("write", path, cause);
  if (!status.ok()) std::filesystem::remove(draft, cause);
  return status;
}

}  // namespace posewire
