// A library that is written through to a store, and prefetched from it.
#pragma once

#include <memory>
#include <set>
#include <string>

#include "common/periodic_thread.h"
#include "engine/library/library.h"
#include "server/recovery/library/stored_listing.h"

namespace posewire {

class StoredLibrary {
 public:
  // The store must outlive it.
  StoredLibrary(Store& store, const Quota& quota)
      : listing_(store, [this] { return library_.cache().LoadedContents(); }),
        library_(listing_, quota) {}

  // From now on it reads the store's listing four times a second, and loads what is listed. A step
  // then finds its graph in memory, even while the store is away.
  absl::Status StartPrefetching();

  Library& library() { return library_; }

 private:
  using Clock = PeriodicThread::Clock;

  // False if the deadline or the store's absence stopped it.
  bool Prefetch(const Listing& listing, Clock::time_point deadline);

  StoredListing listing_;
  Library library_;

  // These two are the prefetcher's alone. The last listing that left nothing to load:
  ListingHandle prefetched_ = std::make_shared<Listing>();
  // Ids that it does not try again. Whoever asks for one is told why it fails.
  std::set<std::string> unloadable_;
  PeriodicThread prefetcher_;
};

}  // namespace posewire
