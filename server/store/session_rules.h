// Which writes and claims a store accepts. redis_sessions.lua has the same rules in Lua, and one
// test suite holds every store to them.
#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "server/store/records.h"

namespace posewire {

// `stored` is the record of that name, or null. `removed` says whether the removal of the write's
// incarnation is on record. Gives the outcome that store.h describes.
absl::Status JudgeWrite(const SessionWrite& write, const StoredSession* stored, bool removed,
                        bool creating);

// The epoch that the claim gets. Fails with STALE_EPOCH.
absl::StatusOr<uint64_t> JudgeClaim(const SessionClaim& claim, const Lease& stored);

// Whether `stored`, which a rewind may have left behind, ends the lease `own`.
bool Supersedes(const StoredSession& stored, const Lease& own);

}  // namespace posewire
