// This server's copy of the store's listing.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "common/mutex.h"
#include "engine/library/persistence.h"
#include "server/recovery/library/listing_records.h"
#include "server/store/store.h"

namespace posewire {

class StoredListing final : public LibraryPersistence {
 public:
  // If the store turns out to have lost changes, they are put back, as far as `loaded` has their
  // contents.
  StoredListing(Store& store, std::function<std::vector<Content>()> loaded)
      : store_(store), loaded_(std::move(loaded)) {}

  ListingHandle Known() const override { return Latest(); }
  // Asks the store only if that could tell it something.
  absl::Status CatchUp() override;
  absl::StatusOr<ListingHandle> Edit(const ListingEdit& edit,
                                     std::span<const Content> contents) override;
  absl::StatusOr<std::string> ReadContent(const std::string& id) override;

 private:
  using Handle = std::shared_ptr<const VersionedListing>;

  Handle Latest() const;
  absl::Status Refresh();
  // Revisions have no order, but whatever has replaced `base` meanwhile is newer than `base`.
  bool Replace(const Handle& base, Handle next);

  // Returns what the store then lists. Fails with LIBRARY_CHANGED if another server was quicker.
  absl::StatusOr<VersionedListing> WriteBack(const VersionedListing& stored,
                                             const VersionedListing& known);

  Store& store_;
  const std::function<std::vector<Content>()> loaded_;
  std::atomic<bool> has_read_ = false;
  // Keeps this server's edits from overtaking one another.
  Mutex edit_mutex_;
  mutable Mutex mutex_;
  Handle known_ ABSL_GUARDED_BY(mutex_) = std::make_shared<VersionedListing>();
};

}  // namespace posewire
