#include "server/recovery/library/stored_listing.h"

#include <chrono>
#include <set>
#include <thread>
#include <utility>

#include "core/base/names.h"
#include "core/base/status.h"
#include "engine/library/content_id.h"
#include "server/recovery/library/listing_records.h"
#include "server/store/failures.h"
#include "server/store/stamp.h"

namespace posewire {
namespace {

constexpr int kMostEditAttempts = 64;
// It goes in one command, and Redis hangs up on one of 1 GiB.
constexpr uint64_t kMostBytesPutBack = uint64_t{512} << 20;

}  // namespace

ListingHandle StoredListing::Known() const {
  const MutexLock lock(mutex_);
  return known_;
}

absl::Status StoredListing::CatchUp() {
  if (has_read_ && !store_.IsShared()) return absl::OkStatus();
  return Refresh();
}

absl::Status StoredListing::Refresh() {
  while (true) {
    const ListingHandle base = Known();
    POSEWIRE_ASSIGN_OR_RETURN(const auto index, store_.ReadLibrary(base->revision));
    if (!index) break;
    absl::StatusOr<Listing> read =
        index->revision == 0 ? PutBack(*base) : DecodeListing(*index, store_.Describe());
    if (absl::IsAborted(read.status())) continue;
    POSEWIRE_RETURN_IF_ERROR(read.status());
    if (Replace(base, std::make_shared<Listing>(*std::move(read)))) break;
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
    ListingHandle base = Known();
    auto next = std::make_shared<Listing>(*base);
    POSEWIRE_RETURN_IF_ERROR(edit(*next));
    next->SweepTemporaries();
    const LibraryChange change = ChangeBetween(*base, *next, contents);
    if (change.set_records.empty() && change.removed_records.empty()) return base;
    const absl::StatusOr<uint64_t> revision = store_.ChangeLibrary(change);
    if (absl::IsAborted(revision.status())) {
      std::this_thread::sleep_for(std::chrono::microseconds(RandomStamp() % 500 * attempt));
      POSEWIRE_RETURN_IF_ERROR(Refresh());
      continue;
    }
    POSEWIRE_ASSIGN_OR_RETURN(next->revision, revision);
    Replace(base, next);
    return next;
  }
  return LibraryChanged();
}

absl::StatusOr<std::string> StoredListing::ReadContent(const std::string& id) {
  POSEWIRE_ASSIGN_OR_RETURN(std::string bytes, store_.ReadContent(id));
  // A graph is stored after its rig's id, so its id too is the hash of what is stored.
  if (RigId(bytes) == id) return bytes;
  return StoreDamaged(store_.Describe(), "the bytes of " + Quoted(id) + " do not match that id");
}

absl::StatusOr<Listing> StoredListing::PutBack(const Listing& last) {
  const std::vector<Content> contents = loaded_();
  std::set<std::string> loaded;
  for (const Content& content : contents) loaded.insert(content.id);

  Listing kept = last;
  uint64_t bytes = 0;
  for (Catalog Listing::* catalog : {&Listing::rigs, &Listing::graphs}) {
    for (const auto& [id, entry] : (last.*catalog).entries()) {
      const bool has_rig = entry.facts.rig.empty() || kept.Lists(entry.facts.rig);
      if (has_rig && loaded.contains(id) && bytes + entry.facts.size <= kMostBytesPutBack) {
        bytes += entry.facts.size;
      } else {
        (kept.*catalog).Remove(id);
      }
    }
  }
  POSEWIRE_ASSIGN_OR_RETURN(kept.revision, store_.ChangeLibrary(ChangeBetween({}, kept, contents)));
  return kept;
}

bool StoredListing::Replace(const ListingHandle& base, ListingHandle next) {
  const MutexLock lock(mutex_);
  if (known_ != base) return false;
  known_ = std::move(next);
  return true;
}

}  // namespace posewire
