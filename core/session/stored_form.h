// How session_state.proto writes values, operations and appearances. None of this may change within
// a format version.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/history/frame.h"
#include "posewire/storage/v1/session_state.pb.h"

namespace posewire {

// One of `Character.values`, to and from its stored form.
inline int64_t ToStoredValue(double value, bool is_number) {
  return is_number ? std::bit_cast<int64_t>(value) : static_cast<int64_t>(value);
}
inline double FromStoredValue(int64_t stored, bool is_number) {
  return is_number ? std::bit_cast<double>(stored) : static_cast<double>(stored);
}

inline uint32_t ToStoredJumps(Jumps jumps) {
  return (jumps.cut ? 1U : 0U) | (jumps.at_start ? 2U : 0U) | (jumps.at_end ? 4U : 0U);
}

enum class SubjectKind : uint8_t { kNothing, kClip, kMask, kControl, kCapture };

struct OperationForm {
  OpKind kind;
  storage::v1::OperationKind stored;
  SubjectKind subject;
  int inputs;
  // Those of a control are counted in a column instead.
  int numbers;
};

// Every kind but kArguments, since a stored control holds its own.
inline constexpr std::array<OperationForm, 9> kOperationForms = {{
    {OpKind::kSample, storage::v1::OPERATION_KIND_SAMPLE, SubjectKind::kClip, 0, 1},
    {OpKind::kBlend, storage::v1::OPERATION_KIND_BLEND, SubjectKind::kNothing, 2, 1},
    {OpKind::kMask, storage::v1::OPERATION_KIND_MASK, SubjectKind::kMask, 2, 1},
    {OpKind::kAdd, storage::v1::OPERATION_KIND_ADD, SubjectKind::kNothing, 2, 1},
    {OpKind::kAddInModelSpace, storage::v1::OPERATION_KIND_ADD_IN_MODEL_SPACE, SubjectKind::kMask,
     2, 1},
    {OpKind::kControl, storage::v1::OPERATION_KIND_CONTROL, SubjectKind::kControl, 1, 0},
    {OpKind::kOffset, storage::v1::OPERATION_KIND_OFFSET, SubjectKind::kCapture, 1, 1},
    {OpKind::kCapture, storage::v1::OPERATION_KIND_CAPTURE, SubjectKind::kCapture, 0, 0},
    {OpKind::kRest, storage::v1::OPERATION_KIND_REST, SubjectKind::kNothing, 0, 0},
}};

struct StoredOperation {
  const OperationForm* form = nullptr;
  uint32_t subject = 0;
  bool loop = false;
  Time time = 0;
  std::span<const uint32_t> inputs;
  std::span<const float> numbers;
};

struct StoredWindow {
  uint32_t name = 0;
  float from = 0;
  float to = 0;
};

// One character's row across the columns.
struct StoredAppearance {
  uint64_t character = 0;
  uint32_t graph = 0;
  Placement placement;
  uint32_t lod = 0;
  Jumps jumps;
  std::vector<StoredOperation> recipe;
  std::vector<StoredWindow> windows;
};

// Checks that the columns fit together, but not that indices and numbers are in range. The rows
// point into the columns.
absl::StatusOr<std::vector<StoredAppearance>> UnpackAppearances(
    const storage::v1::Appearances& columns);

}  // namespace posewire
