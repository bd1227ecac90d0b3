// The limits on rigs and graphs, checked before any work is spent on loading or compiling them.
#pragma once

#include "absl/status/status.h"
#include "engine/limits/limits.h"
#include "posewire/v1/graph.pb.h"
#include "posewire/v1/rig.pb.h"

namespace posewire {

// A refusal's field is relative to the rig or the graph.
absl::Status CheckLimits(const v1::Rig& rig, const Limits& limits);
absl::Status CheckLimits(const v1::Graph& graph, const Limits& limits);

}  // namespace posewire
