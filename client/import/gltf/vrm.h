// What VRM avatars and VRM animations add to glTF.
#pragma once

#include <string_view>

#include "absl/status/status.h"
#include "client/import/common/scene.h"

namespace posewire {

// Takes the file's bytes and what ReadGltf() made of them. Gives nodes the roles of its humanoid
// map, turns VRM 0 to face +Z, and makes curves of an animation's expressions. Does nothing to
// other glTF files.
absl::Status ApplyVrm(std::string_view bytes, Scene& scene);

}  // namespace posewire
