// Looking at how a call turned out, whether or not it gives a value.
#pragma once

#include "core/base/status.h"

namespace posewire {

inline absl::Status StatusIn(const absl::Status& status) { return status; }
template <typename Value>
const absl::Status& StatusIn(const absl::StatusOr<Value>& result) {
  return result.status();
}

inline bool HasReason(const absl::Status& status, Reason reason) {
  return !status.ok() && ToError(status).reason() == ReasonText(reason);
}

}  // namespace posewire
