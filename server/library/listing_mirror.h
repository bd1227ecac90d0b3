// This server's copy of the store's listing. Without a store, it is the only copy.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "server/library/listing.h"
#include "server/store/store.h"

namespace posewire {

using ListingHandle = std::shared_ptr<const Listing>;

// Thread-safe.
class ListingMirror {
 public:
  // `store` may be null. If it turns out to have lost everything, what it listed is put back, as
  // far as `loaded` has it.
  ListingMirror(Store* store, std::function<std::vector<Content>()> loaded)
      : store_(store), loaded_(std::move(loaded)) {}

  // The last that was seen. Never waits on the store.
  ListingHandle Known() const;

  // Brings Known() up to date. It asks the store only if that could tell it something.
  absl::Status CatchUp();
  // The same, but it always asks.
  absl::Status Refresh();

  // Has `edit` change a copy of the latest listing, sweeps that, and stores and returns it. If
  // another server came first, `edit` runs again. `contents` has whatever it adds.
  absl::StatusOr<ListingHandle> Edit(const std::function<absl::Status(Listing&)>& edit,
                                     std::span<const Content> contents = {});

 private:
  // Revisions have no order, but whatever has replaced `base` meanwhile is newer than `base`.
  bool Replace(const ListingHandle& base, ListingHandle next);

  // Fills an emptied store from `last`, and returns what it then lists. Fails with LIBRARY_CHANGED
  // if another server was quicker.
  absl::StatusOr<Listing> PutBack(const Listing& last);

  Store* const store_;
  const std::function<std::vector<Content>()> loaded_;
  std::atomic<bool> has_read_ = false;
  // Keeps this server's edits from overtaking one another.
  std::mutex edit_mutex_;
  mutable std::mutex mutex_;
  ListingHandle known_ = std::make_shared<Listing>();
};

}  // namespace posewire
