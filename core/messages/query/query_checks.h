// The checks of a query's form.
#pragma once

#include "core/messages/query/reply_context.h"

// Calls X(field) with the name of each kind's field in v1::Query and v1::QueryResult.
// clang-format off
#define POSEWIRE_QUERY_KINDS(X) \
  X(pose) X(packed_poses) X(curves) X(sockets) \
  X(hitboxes) X(raycast) X(sphere_sweep) X(overlap) X(melee_sweep) \
  X(pose_packet) X(character_state)
// clang-format on

namespace posewire {

// Finds the mistakes of a game's code: missing or unknown fields, and names that no graph has.
// These refuse the whole call. Wrong numbers, which may come from a player, are found as the query
// is answered, and fail it alone.
absl::Status CheckQueryForm(const v1::Query& query, const SessionGraphs& graphs);

}  // namespace posewire
