// Failures that several layers report, each with one code, reason and wording.
#pragma once

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/names.h"
#include "core/runtime/base/error.h"

namespace posewire {

// UNKNOWN_NAME, suggesting the nearest name in `table`.
absl::Status RefuseName(std::string_view field, std::string_view noun, std::string_view name,
                        const NameTable& table);

// The runtime's errors, as the API reports them.
absl::Status ToStatus(const Error& error);
inline absl::Status ToStatus(const MaybeError& error) {
  return error ? ToStatus(*error) : absl::OkStatus();
}
template <typename Value>
absl::StatusOr<Value> ToStatusOr(const Result<Value>& result) {
  if (!result.ok()) return ToStatus(result.error());
  return *result;
}

}  // namespace posewire
