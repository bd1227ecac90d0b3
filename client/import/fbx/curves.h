// FBX's animation curves.
#pragma once

#include "absl/status/statusor.h"
#include "client/import/common/spline.h"
#include "client/import/fbx/records.h"

namespace posewire {

// From an AnimationCurve record that has keys. A failure's text continues "the curve ".
absl::StatusOr<Spline> ReadFbxCurve(const FbxRecord& record, double ticks_per_second);

}  // namespace posewire
