// What the compiler needs to know to align a take that starts off the origin.
#pragma once

#include "core/compiler/rig/rig.h"

namespace posewire {

// Metres along the ground from the bone's rest position to where it is at that time of the clip, if
// that is over a quarter of the skeleton's height.
std::optional<double> FarFromRest(const Skeleton& skeleton, const SourceClip& clip, Time time,
                                  int bone);

// The bone that shows which way the body faces: the first at or below `bone` that is the hips by
// its role or its name, or else `bone` itself.
int HeadingBone(const Rig& rig, int bone);

}  // namespace posewire
