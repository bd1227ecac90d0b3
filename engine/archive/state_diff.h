// Comparing saved states by name, so that their graphs need not be the same.
#pragma once

#include <cstdint>
#include <optional>

#include "engine/archive/diff.h"
#include "engine/archive/state_facts.h"
#include "posewire/storage/v1/session_state.pb.h"

namespace posewire {

// The first difference at the ticks from `first_tick` on that both hold. A frame whose columns do
// not fit together is taken to have no appearances.
std::optional<Divergence> DiffStates(const storage::v1::SessionState& left,
                                     const storage::v1::SessionState& right, uint64_t first_tick,
                                     GraphIds graph_ids);

}  // namespace posewire
