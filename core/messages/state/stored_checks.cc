#include "core/messages/state/stored_checks.h"

#include "core/base/messages.h"
#include "core/runtime/base/ranges.h"

namespace posewire {

absl::Status Damaged(std::string_view field, std::string_view message) {
  return Failure(Reason::kInvalidSnapshot, field, message);
}

absl::Status CheckStored(std::string_view field, double number, double least, double most) {
  const absl::Status status = CheckRange(field, number, least, most);
  return status.ok() ? status : Damaged(field, ToError(status).message());
}

absl::Status CheckStoredPlacement(const Vec3& position, const Quat& rotation) {
  for (const double coordinate : {position.x, position.y, position.z}) {
    POSEWIRE_RETURN_IF_ERROR(
        CheckStored("position", coordinate, -kLargestCoordinate, kLargestCoordinate));
  }
  return IsPlacement(position, rotation) ? absl::OkStatus()
                                         : Damaged("rotation", "must have unit length");
}

}  // namespace posewire
