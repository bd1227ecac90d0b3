// The rigs and graphs that are loaded in this process.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/library/listing_mirror.h"
#include "server/library/source.h"
#include "server/store/store.h"

namespace posewire {

// It holds on to those that are listed, and knows of the others while they are in use. Thread-safe,
// and holds no lock while it reads, loads or compiles.
class Shelf {
 public:
  // `store` may be null.
  Shelf(Store* store, const ListingMirror& listing, Quota quota)
      : store_(store), listing_(listing), quota_(std::move(quota)) {}

  // Null unless it is loaded.
  RigHandle LoadedRig(const std::string& id) const;
  GraphHandle LoadedGraph(const std::string& id) const;

  // The one that is loaded, or else the store's. Fails with CONTENT_NOT_FOUND.
  absl::StatusOr<RigHandle> FetchRig(const std::string& id);
  absl::StatusOr<GraphHandle> FetchGraph(const std::string& id);

  // The one that is loaded, or else a new one from these bytes.
  absl::StatusOr<RigHandle> ShareRig(std::string bytes);
  absl::StatusOr<GraphHandle> ShareGraph(std::string bytes, RigHandle rig,
                                         Provenance provenance = Provenance::kCaller);

  // Holds on to what is loaded and listed, and lets go of the rest. For after a listing changes.
  void Tidy();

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
  std::shared_ptr<const Item> Enter(Slots<Item>& slots, std::shared_ptr<const Item> item);

  absl::StatusOr<std::string> ReadVerified(const std::string& id) const;

  Store* const store_;
  const ListingMirror& listing_;
  const Quota quota_;
  mutable std::mutex mutex_;
  Slots<RigSource> rigs_;
  Slots<CompiledGraph> graphs_;
};

}  // namespace posewire
