#include "client/cli/exit_status.h"

#include "client/cli/console.h"
#include "client/text/source_map.h"
#include "core/base/status.h"

namespace posewire::cli {
namespace {

constexpr std::string_view kWrongUsageReason = "WRONG_USAGE";
constexpr std::string_view kAlreadyReportedReason = "ALREADY_REPORTED";
constexpr std::string_view kFoundDifferenceReason = "FOUND_DIFFERENCE";

}  // namespace

absl::Status WrongUsage(std::string_view message) {
  return Failure(absl::StatusCode::kInvalidArgument, kWrongUsageReason, "", message);
}

absl::Status AlreadyReported() {
  return Failure(absl::StatusCode::kUnknown, kAlreadyReportedReason, "", "");
}

absl::Status FoundDifference() {
  return Failure(absl::StatusCode::kUnknown, kFoundDifferenceReason, "", "");
}

int Conclude(const absl::Status& status) {
  if (status.ok()) return 0;
  const std::string reason = ToError(status).reason();
  if (reason == kFoundDifferenceReason) return 3;
  if (reason != kAlreadyReportedReason) {
    // The lines about a file start with their places, as editors expect.
    Tell((reason == text::kInvalidFileReason ? "" : "posewire: ") + std::string(status.message()));
  }
  return reason == kWrongUsageReason ? 2 : 1;
}

}  // namespace posewire::cli
