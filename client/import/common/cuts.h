// Renames clips, and cuts them from longer takes.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "core/runtime/math/time.h"
#include "posewire/v1/rig.pb.h"

namespace posewire {

// A clip made from the whole or a part of one that the files hold.
struct ClipCut {
  std::string name;
  // Default: `name`.
  std::string source;
  // Seconds into the source.
  double start = 0;
  std::optional<double> end;
};

// The part of a clip between two of its times, without a name.
v1::Clip ClipBetween(const v1::Clip& source, Time start, Time end);

// Puts the cuts in the place of their sources. A failure names its field, such as `clips[1].end`,
// and leaves the rig as it was.
absl::Status CutClips(std::span<const ClipCut> cuts, v1::Rig& rig);

}  // namespace posewire
