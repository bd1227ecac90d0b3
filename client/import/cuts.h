// Renames clips, and cuts them from longer takes.
#pragma once

#include <span>

#include "absl/status/status.h"
#include "client/import/import.h"
#include "core/math/time.h"

namespace posewire {

// The part of a clip between two of its times, without a name.
v1::Clip ClipBetween(const v1::Clip& source, Time start, Time end);

// Puts the cuts in the place of their sources. A failure names its field, such as `clips[1].end`,
// and leaves the rig as it was.
absl::Status CutClips(std::span<const ClipCut> cuts, v1::Rig& rig);

}  // namespace posewire
