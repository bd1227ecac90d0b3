// How session_state.proto writes values, operations and character frames. None of this may change
// within a format version.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/runtime/history/frame.h"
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

// There are no kArguments: a control's arguments are its numbers.
struct StoredOperation {
  storage::v1::OperationKind kind() const {
    return static_cast<storage::v1::OperationKind>(form->stored);
  }

  const OpForm* form = nullptr;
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
struct StoredCharacterFrame {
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
absl::StatusOr<std::vector<StoredCharacterFrame>> UnpackCharacterFrames(
    const storage::v1::Appearances& columns);

}  // namespace posewire
