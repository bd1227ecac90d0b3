// A session's history and characters, to and from their stored form.
#pragma once

#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/runtime/history/history.h"
#include "core/runtime/pose/capture_maker.h"
#include "core/runtime/session/session.h"
#include "posewire/storage/v1/session_state.pb.h"

namespace posewire {

// Finds the graph that a spawn or swap command, or a saved state, names: an id or a movable name.
using GraphResolver = absl::FunctionRef<absl::StatusOr<GraphHandle>(const std::string& reference)>;

// Fills the graphs, captures and frames. `graphs` holds every one in use.
storage::v1::SessionState SaveHistory(const History& history, std::span<const Character> present,
                                      std::span<const GraphHandle> graphs);

// The graphs that a state names; at least one.
absl::StatusOr<std::vector<GraphHandle>> ResolveSavedGraphs(const storage::v1::SessionState& state,
                                                            GraphResolver resolver);

// Checks every field, so that no state can make a session misbehave. The newest frame gets the
// present characters.
absl::StatusOr<History> LoadHistory(const storage::v1::SessionState& state,
                                    std::span<const GraphHandle> graphs, Time window,
                                    CaptureMaker& maker);

}  // namespace posewire
