// Scales multiply down a skeleton, so a few that are each in range can overflow a pose.
#pragma once

#include "absl/status/status.h"
#include "posewire/v1/rig.pb.h"

namespace posewire {

// Fails if the largest scales of a bone and its ancestors, at rest or in any clip, multiply to more
// than leaves room in a float for the largest coordinates. The rig must be sound otherwise.
absl::Status CheckCompoundScale(const v1::Rig& rig);

}  // namespace posewire
