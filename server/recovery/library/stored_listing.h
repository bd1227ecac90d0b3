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
#include "server/store/store.h"

namespace posewire {

class StoredListing final : public LibraryPersistence {
 public:
  // If the store turns out to have lost everything, what it listed is put back, as far as `loaded`
  // has it.
  StoredListing(Store& store, std::function<std::vector<Content>()> loaded)
      : store_(store), loaded_(std::move(loaded)) {}

  ListingHandle Known() const override;
  // Asks the store only if that could tell it something. Refresh() always asks.
  absl::Status CatchUp() override;
  absl::Status Refresh();
  absl::StatusOr<ListingHandle> Edit(const ListingEdit& edit,
                                     std::span<const Content> contents) override;
  absl::StatusOr<std::string> ReadContent(const std::string& id) override;

 private:
  // Revisions have no order, but whatever has replaced `base` meanwhile is newer than `base`.
  bool Replace(const ListingHandle& base, ListingHandle next);

  // Fills an emptied store from `last`, and returns what it then lists. Fails with LIBRARY_CHANGED
  // if another server was quicker.
  absl::StatusOr<Listing> PutBack(const Listing& last);

  Store& store_;
  const std::function<std::vector<Content>()> loaded_;
  std::atomic<bool> has_read_ = false;
  // Keeps this server's edits from overtaking one another.
  Mutex edit_mutex_;
  mutable Mutex mutex_;
  ListingHandle known_ ABSL_GUARDED_BY(mutex_) = std::make_shared<Listing>();
};

}  // namespace posewire
