#include "server/recovery/library/stored_listing.h"

#include <chrono>
#include <thread>
#include <utility>

#include "core/base/names.h"
#include "core/base/status.h"
#include "engine/library/content_id.h"
#include "server/recovery/library/write_back.h"
#include "server/store/failures.h"
#include "server/store/stamp.h"

namespace posewire {
namespace {

constexpr int kMostEditAttempts = 64;

}  // namespace

StoredListing::Handle StoredListing::Latest() const {
  const MutexLock lock(mutex_);
  return known_;
}

absl::Status StoredListing::CatchUp() {
  if (has_read_ && !store_.IsShared()) return absl::OkStatus();
  return Refresh();
}

absl::Status StoredListing::Refresh() {
  while (true) {
    const Handle base = Latest();
    POSEWIRE_ASSIGN_OR_RETURN(const auto index, store_.ReadLibrary(base->revision));
    if (!index) break;
    absl::StatusOr<VersionedListing> read = DecodeListing(*index, store_.Describe(), *base);
    if (read.ok() && HasLostEdits(*read, *base)) read = WriteBack(*read, *base);
    if (absl::IsAborted(read.status())) continue;
    POSEWIRE_RETURN_IF_ERROR(read.status());
    if (Replace(base, std::make_shared<VersionedListing>(*std::move(read)))) break;
  }
  has_read_ = true;
  return absl::OkStatus();
}

absl::StatusOr<ListingHandle> StoredListing::Edit(const ListingEdit& edit,
                                                  std::span<const Content> contents) {
  // Before the lock, so that callers do not wait out one another's timeouts.
  POSEWIRE_RETURN_IF_ERROR(CatchUp());
  const MutexLock lock(edit_mutex_);
  for (int attempt = 1; attempt <= kMostEditAttempts; ++attempt) {
    const Handle base = Latest();
    auto next = std::make_shared<VersionedListing>(*base);
    POSEWIRE_RETURN_IF_ERROR(edit(*next));
    next->SweepTemporaries(*base);
    if (std::exchange(next->edited_in, base->rewind) != base->rewind) {
      next->fork_version = base->version;
    }
    ++next->version;
    const LibraryChange change = ChangeBetween(*base, *next, contents);
    // Only the version's record differs.
    if (change.set_records.size() + change.removed_records.size() == 1) return ListingHandle(base);
    const absl::StatusOr<uint64_t> revision = store_.ChangeLibrary(change);
    if (absl::IsAborted(revision.status())) {
      std::this_thread::sleep_for(std::chrono::microseconds(RandomStamp() % 500 * attempt));
      POSEWIRE_RETURN_IF_ERROR(Refresh());
      continue;
    }
    POSEWIRE_ASSIGN_OR_RETURN(next->revision, revision);
    Replace(base, next);
    return ListingHandle(next);
  }
  return LibraryChanged();
}

absl::StatusOr<std::string> StoredListing::ReadContent(const std::string& id) {
  POSEWIRE_ASSIGN_OR_RETURN(std::string bytes, store_.ReadContent(id));
  // A graph is stored after its rig's id, so its id too is the hash of what is stored.
  if (RigId(bytes) == id) return bytes;
  return StoreDamaged(store_.Describe(), "the bytes of " + Quoted(id) + " do not match that id");
}

absl::StatusOr<VersionedListing> StoredListing::WriteBack(const VersionedListing& stored,
                                                          const VersionedListing& known) {
  const std::vector<Content> contents = loaded_();
  VersionedListing merged = WithLostEdits(stored, known, contents);
  POSEWIRE_ASSIGN_OR_RETURN(merged.revision,
                            store_.ChangeLibrary(ChangeBetween(stored, merged, contents)));
  return merged;
}

bool StoredListing::Replace(const Handle& base, Handle next) {
  const MutexLock lock(mutex_);
  if (known_ != base) return false;
  known_ = std::move(next);
  return true;
}

}  // namespace posewire
