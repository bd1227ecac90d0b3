// A session's history and characters, to and from their stored form.
#pragma once

#include <span>
#include <string>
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

// What stored recipes and windows refer to by name.
enum class SubjectKind : uint8_t { kClip, kMask, kControl, kWindow };
inline constexpr std::array<std::string_view, 4> kSubjectPrefixes = {
    "clip:", "mask:", "control:", "window:"};

inline std::array<const NameTable*, 4> SubjectTables(const CompiledGraph& graph) {
  return {&graph.clip_names, &graph.mask_names, &graph.control_names, &graph.window_names};
}

// The stored kind of each kind of operation, and the kind of its subject if that is named.
struct StoredOp {
  OpKind kind;
  storage::v1::OperationKind stored;
  std::optional<SubjectKind> subject;
};
inline constexpr std::array<StoredOp, 9> kStoredOps = {{
    {OpKind::kRest, storage::v1::OPERATION_KIND_REST},
    {OpKind::kSample, storage::v1::OPERATION_KIND_SAMPLE, SubjectKind::kClip},
    {OpKind::kCapture, storage::v1::OPERATION_KIND_CAPTURE},
    {OpKind::kOffset, storage::v1::OPERATION_KIND_OFFSET},
    {OpKind::kControl, storage::v1::OPERATION_KIND_CONTROL, SubjectKind::kControl},
    {OpKind::kBlend, storage::v1::OPERATION_KIND_BLEND},
    {OpKind::kMask, storage::v1::OPERATION_KIND_MASK, SubjectKind::kMask},
    {OpKind::kAdd, storage::v1::OPERATION_KIND_ADD},
    {OpKind::kAddInModelSpace, storage::v1::OPERATION_KIND_ADD_IN_MODEL_SPACE, SubjectKind::kMask},
}};

}  // namespace posewire
