// Comparing saved states by name, so that their graphs need not be the same.
#pragma once

#include <cstdint>
#include <optional>

#include "posewire/storage/v1/session_state.pb.h"
#include "server/archive/diff.h"

namespace posewire {

enum class GraphIds : uint8_t { kIgnore, kCompare };

// The first difference at the ticks from `first_tick` on that both hold. The states need not be
// valid: an index out of range is compared as a number.
std::optional<Difference> DiffStates(const storage::v1::SessionState& left,
                                     const storage::v1::SessionState& right, uint64_t first_tick,
                                     GraphIds graph_ids);

}  // namespace posewire
