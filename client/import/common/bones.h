// From a file's nodes to a skeleton.
#pragma once

#include <string>
#include <unordered_set>

#include "absl/status/status.h"
#include "client/import/common/scene.h"

namespace posewire {

// Leaves only the nodes that are bones, parents first and with distinct names, and renumbers tracks
// and meshes to match. Bones are joints, animated nodes and their ancestors, and after all of those
// the nodes that hang on a joint or an animated node. Where there are no joints, all nodes are.
absl::Status KeepBones(Scene& scene);

// Fails, naming the bone and clip, on a number or key that the engine would refuse.
absl::Status CheckNumbers(const Scene& scene);

// The first of `name`, `name_2`, `name_3`, ... that is not in `taken`, which it joins.
std::string TakeName(const std::string& name, std::unordered_set<std::string>& taken);

}  // namespace posewire
