// The rigs and graphs that are loaded in this process.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/mutex.h"
#include "engine/library/persistence.h"
#include "engine/library/source.h"

namespace posewire {

// It holds on to those that are listed, and knows of the others while they are in use. Thread-safe,
// and holds no lock while it reads, loads or compiles.
class AssetCache {
 public:
  AssetCache(LibraryPersistence& persistence, Quota quota)
      : persistence_(persistence), quota_(std::move(quota)) {}

  // Null unless it is loaded.
  RigHandle LoadedRig(const std::string& id) const;
  GraphHandle LoadedGraph(const std::string& id) const;

  // The one that is loaded, or else the persisted one. Fails with NOT_FOUND.
  absl::StatusOr<RigHandle> FetchRig(const std::string& id);
  absl::StatusOr<GraphHandle> FetchGraph(const std::string& id);

  // The one that is loaded, or else a new one from these bytes.
  absl::StatusOr<RigHandle> ShareRig(std::string bytes);
  absl::StatusOr<GraphHandle> ShareGraph(std::string bytes, RigHandle rig,
                                         Provenance provenance = Provenance::kCaller);

  // Holds on to what is loaded and listed, and lets go of the rest. For after a listing changes.
  void RetainListed();

  std::vector<RigHandle> LoadedRigs() const;
  std::vector<GraphHandle> LoadedGraphs() const;
  std::vector<Content> LoadedContents() const;

 private:
  template <typename Item>
  struct Slot {
    std::weak_ptr<const Item> in_use;
    // Null unless it is listed.
    std::shared_ptr<const Item> held;
  };
  template <typename Item>
  using Slots = std::map<std::string, Slot<Item>>;

  // Returns the one that another thread loaded meanwhile, if any.
  template <typename Item>
  std::shared_ptr<const Item> Insert(Slots<Item> AssetCache::* slots,
                                     std::shared_ptr<const Item> item);

  LibraryPersistence& persistence_;
  const Quota quota_;
  mutable Mutex mutex_;
  Slots<RigSource> rigs_ ABSL_GUARDED_BY(mutex_);
  Slots<CompiledGraph> graphs_ ABSL_GUARDED_BY(mutex_);
  size_t slots_after_sweep_ ABSL_GUARDED_BY(mutex_) = 0;
  // The listing whose items are held.
  ListingHandle retained_ ABSL_GUARDED_BY(mutex_) = std::make_shared<Listing>();
};

}  // namespace posewire
