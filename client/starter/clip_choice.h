// What a first graph takes each of a rig's clips for.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/import/import.h"
#include "core/runtime/base/name_table.h"

namespace posewire {

// Seconds. A shorter clip is a pose, such as the two frames of a Mixamo character's own file.
inline constexpr double kShortestMotion = 0.1;

// Indices of the clips with the plainest names of each kind.
struct LoopingClips {
  std::optional<int> idle;
  std::optional<int> walk;
  std::optional<int> run;
};

LoopingClips FindLoopingClips(const NameTable& names);

// Prepares those of a humanoid's clips that are raw motion capture: the ones from BVH files among
// `assets`, and any whose hips start far from their place at rest. The idle, the walk and the run
// loop if they can. They are added to `options.captures`, which `imported` was read with.
void PrepareRawClips(std::span<const std::string> assets, ImportOptions& options,
                     ImportedRig& imported);

}  // namespace posewire
