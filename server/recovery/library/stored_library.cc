#include "server/recovery/library/stored_library.h"

#include <chrono>
#include <vector>

namespace posewire {

absl::Status StoredLibrary::StartPrefetching() {
  return prefetcher_.Start({}, [this] {
    const Clock::time_point next_round = Clock::now() + std::chrono::milliseconds(250);
    // The store's failures are counted and logged where it is metered.
    if (listing_.CatchUp().ok() && listing_.Known() != prefetched_) {
      const ListingHandle listing = listing_.Known();
      library_.cache().RetainListed();
      if (Prefetch(*listing, next_round)) prefetched_ = listing;
    }
    return next_round - Clock::now();
  });
}

bool StoredLibrary::Prefetch(const Listing& listing, Clock::time_point deadline) {
  AssetCache& cache = library_.cache();
  std::erase_if(unloadable_, [&](const std::string& id) { return !listing.Lists(id); });
  for (const Catalog Listing::* catalog : {&Listing::graphs, &Listing::rigs}) {
    std::vector<std::string> added;
    (listing.*catalog)
        .entries()
        .ForEachChangeSince(((*prefetched_).*catalog).entries(),
                            [&](const std::string& id, const void* /*was*/, const void* is) {
                              if (is != nullptr) added.push_back(id);
                            });
    for (const std::string& id : added) {
      if (cache.LoadedGraph(id) || cache.LoadedRig(id) || unloadable_.contains(id)) continue;
      const absl::Status outcome =
          catalog == &Listing::rigs ? cache.FetchRig(id).status() : cache.FetchGraph(id).status();
      if (absl::IsUnavailable(outcome)) return false;
      if (!outcome.ok()) unloadable_.insert(id);
      if (Clock::now() >= deadline) return false;
    }
  }
  return true;
}

}  // namespace posewire
