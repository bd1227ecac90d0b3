#include "common/transfer.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/base/messages.h"
#include "core/base/status.h"

namespace posewire {

absl::Status Upload::Add(const v1::Chunk& chunk) {
  POSEWIRE_RETURN_IF_ERROR(Within("chunk", CheckKnownFields(chunk)));
  if (!total_size_) total_size_ = chunk.total_size();
  if (*total_size_ > kLargest) {
    return Failure(Reason::kUploadTooLarge, "chunk.total_size",
                   absl::StrCat("is ", *total_size_, " bytes; an upload must be under 2 GiB"));
  }
  if (chunk.data().size() > *total_size_ - bytes_.size()) {
    return InvalidField("chunk.total_size",
                        absl::StrCat("was ", *total_size_, ", but more bytes than that have come"));
  }
  bytes_ += chunk.data();
  return absl::OkStatus();
}

absl::StatusOr<std::string> Upload::Finish() {
  if (total_size_ == bytes_.size()) return std::move(bytes_);
  return Failure(Reason::kUploadCutOff, "chunk",
                 total_size_ ? absl::StrCat("the upload ended after ", bytes_.size(), " of ",
                                            *total_size_, " bytes")
                             : "the upload ended before its first message");
}

absl::StatusOr<bool> Download::Next(v1::Chunk* chunk) {
  const uint64_t count = std::min(kChunkSize, size_ - position_);
  if (count == 0) return false;
  if (file_) {
    POSEWIRE_ASSIGN_OR_RETURN(*chunk->mutable_data(), file_->Read(position_, count));
  } else {
    chunk->mutable_data()->assign(bytes_, position_, count);
  }
  if (chunk->data().size() < count) {
    return Failure(Reason::kFileCutOff, "", "the file shrank while it was being read");
  }
  chunk->set_total_size(size_);
  position_ += count;
  return true;
}

}  // namespace posewire
