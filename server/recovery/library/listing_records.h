// The records in which a store keeps a library's listing.
#pragma once

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "engine/library/listing.h"
#include "server/store/records.h"

namespace posewire {

// Fails with STORE_DAMAGED, naming `store`, if a record of a known kind makes no sense.
absl::StatusOr<Listing> DecodeListing(const LibraryIndex& index, const std::string& store);

// What turns one into the other. `contents` has all that `after` lists and `before` does not.
LibraryChange ChangeBetween(const Listing& before, const Listing& after,
                            std::span<const Content> contents);

}  // namespace posewire
