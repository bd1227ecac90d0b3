#include "server/library/listing_mirror.h"

#include <chrono>
#include <thread>
#include <utility>

#include "core/base/status.h"
#include "server/store/failures.h"
#include "server/store/stamp.h"

namespace posewire {
namespace {

constexpr int kMostEditAttempts = 64;

}  // namespace

ListingHandle ListingMirror::Known() const {
  const std::lock_guard lock(mutex_);
  return known_;
}

absl::Status ListingMirror::CatchUp() {
  if (store_ == nullptr || (has_read_ && !store_->IsShared())) return absl::OkStatus();
  return Refresh();
}

absl::Status ListingMirror::Refresh() {
  while (true) {
    const ListingHandle base = Known();
    POSEWIRE_ASSIGN_OR_RETURN(const auto index, store_->ReadLibrary(base->revision));
    if (!index) break;
    POSEWIRE_ASSIGN_OR_RETURN(Listing read, DecodeListing(*index, store_->Describe()));
    if (Replace(base, std::make_shared<Listing>(std::move(read)))) break;
  }
  has_read_ = true;
  return absl::OkStatus();
}

absl::StatusOr<ListingHandle> ListingMirror::Edit(const std::function<absl::Status(Listing&)>& edit,
                                                  std::span<const Content> contents) {
  // Before the lock, so that callers do not wait out one another's timeouts.
  POSEWIRE_RETURN_IF_ERROR(CatchUp());
  const std::lock_guard lock(edit_mutex_);
  for (int attempt = 1; attempt <= kMostEditAttempts; ++attempt) {
    const ListingHandle base = Known();
    const auto next = std::make_shared<Listing>(*base);
    POSEWIRE_RETURN_IF_ERROR(edit(*next));
    next->SweepTemporaries();
    if (store_ != nullptr) {
      const LibraryChange change = ChangeBetween(*base, *next, contents);
      if (change.set_records.empty() && change.removed_records.empty()) return base;
      const absl::StatusOr<uint64_t> revision = store_->ChangeLibrary(change);
      if (absl::IsAborted(revision.status())) {
        std::this_thread::sleep_for(std::chrono::microseconds(RandomStamp() % 500 * attempt));
        POSEWIRE_RETURN_IF_ERROR(Refresh());
        continue;
      }
      POSEWIRE_ASSIGN_OR_RETURN(next->revision, revision);
    }
    Replace(base, next);
    return next;
  }
  return LibraryChanged();
}

bool ListingMirror::Replace(const ListingHandle& base, ListingHandle next) {
  const std::lock_guard lock(mutex_);
  if (known_ != base) return false;
  known_ = std::move(next);
  return true;
}

}  // namespace posewire
