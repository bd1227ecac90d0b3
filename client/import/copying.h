// Copies one file's clips to the same skeleton in another, by bone name.
#pragma once

#include <vector>

#include "client/import/common/scene.h"

namespace posewire {

// For each bone of the source, the skeleton's bone or kNoNode.
using Matches = std::vector<int>;

// By name, or else by name without a namespace or Mixamo's prefix. Both scenes have been through
// KeepBones.
Matches MatchBones(const Scene& skeleton, const Scene& source);

// Whether the matched bones sit at the same places on their parents, so that keys can be copied.
// For humanoids, only those that carry a bone with a role count.
bool HasSameOffsets(const Scene& skeleton, const Scene& source, const Matches& matches,
                    bool humanoids);

// Renumbers the tracks of `source` to the bones of `skeleton`, and drops those that match none.
void CopyTracks(const Scene& skeleton, const Matches& matches, Scene& source);

}  // namespace posewire
