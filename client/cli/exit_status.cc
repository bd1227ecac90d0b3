#include "client/cli/exit_status.h"

#include "client/cli/console.h"
#include "core/base/outcome.h"

namespace posewire::cli {

absl::Status WrongUsage(std::string_view message) {
  return Failure(Reason::kWrongUsage, "", message);
}

absl::Status AlreadyReported() { return Failure(Reason::kAlreadyReported, "", ""); }

absl::Status FoundDifference() { return Failure(Reason::kFoundDifference, "", ""); }

int Conclude(const absl::Status& status) {
  if (status.ok()) return 0;
  if (HasReason(status, Reason::kFoundDifference)) return 3;
  if (!HasReason(status, Reason::kAlreadyReported)) {
    // The lines about a file start with their places, as editors expect.
    Tell((HasReason(status, Reason::kInvalidFile) ? "" : "posewire: ") +
         std::string(status.message()));
  }
  return HasReason(status, Reason::kWrongUsage) ? 2 : 1;
}

}  // namespace posewire::cli
