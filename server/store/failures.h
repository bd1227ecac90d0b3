// The failures of store.h, worded once for every backend.
#pragma once

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"

namespace posewire {

// The store's own troubles. `store` is its description, and `cause` the backend's words.
absl::Status StoreUnavailable(std::string_view store, std::string_view cause);
absl::Status StoreFull(std::string_view store, std::string_view cause);
absl::Status TooLargeToStore(std::string_view store, std::string_view cause);
absl::Status StoreRefused(std::string_view store, std::string_view cause);
absl::Status StoreDamaged(std::string_view store, std::string_view cause);
absl::Status StoreTooNew(std::string_view store, std::string_view version);

// Whether it is one of those, rather than an answer about what is stored.
bool IsStoreTrouble(const absl::Status& status);

absl::Status LibraryChanged();
absl::Status ContentNotStored(std::string_view id);
absl::Status SessionNotStored(std::string_view name);
absl::Status SessionAlreadyStored(std::string_view name);
absl::Status EpochIsStale(std::string_view name, uint64_t stored_epoch);
absl::Status CheckpointNeeded(std::string_view name);

}  // namespace posewire
