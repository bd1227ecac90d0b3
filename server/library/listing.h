// What a library lists at one moment, and the records in which a store keeps that.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "server/library/catalog.h"
#include "server/store/records.h"

namespace posewire {

// Every graph's rig is listed too.
struct Listing {
  // The store's.
  uint64_t revision = 0;
  Catalog rigs{"rig"};
  Catalog graphs{"graph"};

  bool Lists(const std::string& id) const;
  void SweepTemporaries();
};

// Fails with STORE_DAMAGED, naming `store`, if a record of a known kind makes no sense.
absl::StatusOr<Listing> DecodeListing(const LibraryIndex& index, const std::string& store);

// What turns one into the other. `contents` has all that `after` lists and `before` does not.
LibraryChange ChangeBetween(const Listing& before, const Listing& after,
                            std::span<const Content> contents);

}  // namespace posewire
