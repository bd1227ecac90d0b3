// Turns a graph message into the immutable form that sessions run.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/compiler/rig/rig.h"
#include "core/runtime/graph/compiled_graph.h"
#include "posewire/v1/graph.pb.h"

namespace posewire {

// Called often while clips are packed, with the bytes that they take or are about to. A failure
// ends the compile, and is its result.
using CompileMonitor = std::function<absl::Status(size_t bytes)>;

// Checks the graph against the rig, and packs the clips that it plays. `id` is the caller's name
// for this content; it enters state hashes and snapshots.
//
// A failure is INVALID_ARGUMENT for the reason INVALID_GRAPH, and ToError() of it lists every
// problem with its field's path. Warnings are in the result.
absl::StatusOr<GraphHandle> CompileGraph(const v1::Graph& graph, const Rig& rig, std::string id,
                                         const CompileMonitor& monitor = nullptr);

}  // namespace posewire
