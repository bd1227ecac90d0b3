// The checks of a query, which come in two rounds.
#pragma once

#include <span>

#include "core/history/history.h"
#include "posewire/v1/query.pb.h"

// Calls X(field) with the name of each kind's field in v1::Query and v1::QueryResult.
// clang-format off
#define POSEWIRE_QUERY_KINDS(X) \
  X(pose) X(packed_poses) X(curves) X(sockets) \
  X(hitboxes) X(raycast) X(sphere_sweep) X(overlap) X(melee_sweep)
// clang-format on

namespace posewire {

// The graphs whose names a query may use: `present`, which is not empty, and all in `history`.
struct SessionGraphs {
  std::span<const GraphHandle> present;
  const History& history;
};

// Finds the mistakes of a game's code: missing or unknown fields, and names that no graph has.
// These refuse the whole call.
absl::Status CheckQueryForm(const v1::Query& query, const SessionGraphs& graphs);

// Finds wrong numbers, which may come from a player, and tags that no graph has or declares. These
// fail the query alone.
absl::Status CheckQueryValues(const v1::Query& query, const SessionGraphs& graphs);

}  // namespace posewire
