// What a server puts back into a store that has lost changes to the library.
#pragma once

#include <span>

#include "server/recovery/library/listing_records.h"

namespace posewire {

// Whether the store's listing lacks edits that `known`, which was read from it earlier, has.
bool HasLostEdits(const VersionedListing& stored, const VersionedListing& known);

// The listing to put in its place: `known`, or, if the store has been edited since its loss, the
// store's with what only `known` has. An item that the store lacks is left out unless it is among
// `loaded` and fits in one write.
VersionedListing WithLostEdits(const VersionedListing& stored, const VersionedListing& known,
                               std::span<const Content> loaded);

}  // namespace posewire
