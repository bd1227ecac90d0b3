// Errors that carry what the API promises: a code, a stable reason and the field at fault.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/runtime/base/reason.h"
#include "posewire/v1/common.pb.h"

namespace posewire {

// A failure for the stable `reason`. `field` is the path at fault, or empty; the status's text is
// "field: message".
absl::Status Failure(Reason reason, std::string_view field, std::string_view message);
// For the few reasons whose code depends on the cause.
absl::Status Failure(absl::StatusCode code, Reason reason, std::string_view field,
                     std::string_view message);

absl::Status InvalidField(std::string_view field, std::string_view message);

// The same failure, with its field taken as relative to `parent`. OK stays OK.
absl::Status Within(std::string_view parent, const absl::Status& status);

// Converts a failure to its message and back. A status made elsewhere gets its code as its reason.
v1::Error ToError(const absl::Status& status);
absl::Status FromError(const v1::Error& error);

// "parent.child", or whichever is not empty.
std::string JoinPath(std::string_view parent, std::string_view child);

// "list[index]".
std::string ItemPath(std::string_view list, size_t index);

}  // namespace posewire

#define POSEWIRE_RETURN_IF_ERROR(expression)                    \
  do {                                                          \
    if (absl::Status failure_ = (expression); !failure_.ok()) { \
      return failure_;                                          \
    }                                                           \
  } while (false)

#define POSEWIRE_CONCAT_INNER(a, b) a##b
#define POSEWIRE_CONCAT(a, b) POSEWIRE_CONCAT_INNER(a, b)

// `target` may be a declaration, so it cannot stand in parentheses.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define POSEWIRE_ASSIGN_OR_RETURN(target, expression)     \
  auto POSEWIRE_CONCAT(result_, __LINE__) = (expression); \
  if (!POSEWIRE_CONCAT(result_, __LINE__).ok()) {         \
    return POSEWIRE_CONCAT(result_, __LINE__).status();   \
  }                                                       \
  target = *std::move(POSEWIRE_CONCAT(result_, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)
