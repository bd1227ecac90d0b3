// The records in which a store keeps a library's listing.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "engine/library/listing.h"
#include "server/store/records.h"

namespace posewire {

// A listing, with its place in the store's history.
struct VersionedListing : Listing {
  // As in LibraryIndex.
  uint64_t revision = 0;
  uint64_t rewind = 0;
  // How many edits have led to it.
  uint64_t version = 0;
  // The `rewind` at the last edit, and the version before the first edit since that rewind.
  uint64_t edited_in = 0;
  uint64_t fork_version = 0;
};

// `known` is what a partial index changes. Fails with STORE_DAMAGED, naming `store`, if a record of
// a known kind makes no sense.
absl::StatusOr<VersionedListing> DecodeListing(const LibraryIndex& index, const std::string& store,
                                               const VersionedListing& known = {});

// What turns one into the other. `contents` has all that `after` lists and `before` does not.
LibraryChange ChangeBetween(const VersionedListing& before, const VersionedListing& after,
                            std::span<const Content> contents);

}  // namespace posewire
