#include "client/viewer/blob_store.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "common/file.h"
#include "core/base/status.h"

namespace posewire::viewer {
namespace {

constexpr size_t kMostHeldBytes = size_t{32} << 20U;

std::filesystem::path ScratchFolder() {
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::temp_directory_path(error);
  return error ? "/tmp" : folder;
}

absl::Status ScratchFailure(std::string_view action) {
  const std::error_code cause(errno, std::generic_category());
  return FileError(action, ScratchFolder(), cause);
}

}  // namespace

BlobStore::~BlobStore() {
  if (file_ >= 0) close(file_);
}

absl::StatusOr<BlobStore::Key> BlobStore::Add(std::string_view bytes) {
  if (held_.size() > kMostHeldBytes) POSEWIRE_RETURN_IF_ERROR(Spill());
  const Key key = spilled_ + held_.size();
  const uint64_t size = bytes.size();
  held_.append(reinterpret_cast<const char*>(&size), sizeof(size)).append(bytes);
  return key;
}

absl::StatusOr<std::string> BlobStore::Get(Key key) const {
  uint64_t size = 0;
  POSEWIRE_RETURN_IF_ERROR(Read(key, reinterpret_cast<char*>(&size), sizeof(size)));
  std::string bytes(size, '\0');
  POSEWIRE_RETURN_IF_ERROR(Read(key + sizeof(size), bytes.data(), size));
  return bytes;
}

absl::Status BlobStore::Spill() {
  if (file_ < 0) {
    std::string path = ScratchFolder() / "posewire-view-XXXXXX";
    file_ = mkostemp(path.data(), O_CLOEXEC);
    if (file_ < 0) return ScratchFailure("create a file in");
    unlink(path.c_str());
  }
  for (size_t done = 0; done < held_.size();) {
    const ssize_t count =
        pwrite(file_, &held_[done], held_.size() - done, static_cast<off_t>(spilled_ + done));
    if (count <= 0) return ScratchFailure("write a file in");
    done += count;
  }
  spilled_ += held_.size();
  held_.clear();
  return absl::OkStatus();
}

absl::Status BlobStore::Read(uint64_t offset, char* out, size_t size) const {
  if (offset >= spilled_) {
    held_.copy(out, size, offset - spilled_);
  } else if (std::cmp_not_equal(pread(file_, out, size, static_cast<off_t>(offset)), size)) {
    return ScratchFailure("read a file in");
  }
  return absl::OkStatus();
}

}  // namespace posewire::viewer
