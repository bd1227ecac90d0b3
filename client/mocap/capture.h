// Makes raw motion capture playable.
#pragma once

#include <array>
#include <string>

#include "absl/status/statusor.h"
#include "posewire/v1/rig.pb.h"

namespace posewire {

// By side. Each is 1 while its foot is on the floor, and otherwise 0.
inline constexpr std::array<const char*, 2> kContactCurves = {"left_foot_contact",
                                                              "right_foot_contact"};

struct CaptureSpec {
  std::string clip;
  // Also cuts it to its best cycle, and closes the seam.
  bool loop = false;
};

// Unless a bone above the hips has the role `root`, puts one at the origin above all others, as
// bone 0. Returns whether it did.
bool AddRootBone(v1::Rig& rig);

// Moves the clip to start over the origin, facing +Z, and gives it a smooth track for the root and
// the contact curves. The rig must have a root. Returns a note of which part loops, or "". A
// failure names the field `clip` or `loop`, and changes nothing.
absl::StatusOr<std::string> PrepareCapture(const CaptureSpec& capture, v1::Rig& rig);

}  // namespace posewire
