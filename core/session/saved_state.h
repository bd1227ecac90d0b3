// A session's history and characters, to and from their stored form.
#pragma once

#include <span>
#include <vector>

#include "core/history/history.h"
#include "core/pose/capture.h"
#include "core/session/plan.h"
#include "posewire/storage/v1/session_state.pb.h"

namespace posewire {

inline constexpr Time kLongestStep = 60 * kSecond;
// About 200 years, which leaves room to add a step without overflow.
inline constexpr Time kOldestSession = Time{1} << 62;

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
                                    CapturePool& pool);

}  // namespace posewire
