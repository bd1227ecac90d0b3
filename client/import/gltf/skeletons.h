// Which of a glTF file's nodes count, and which skeleton each belongs to.
#pragma once

#include "absl/status/status.h"
#include "client/import/common/scene.h"
#include "client/import/gltf/document.h"

namespace posewire {

// Marks the joints and their skeletons, the nodes with skinned meshes, and those that are outside
// the default scene. The scene must have the file's nodes, with their parents and without cycles.
absl::Status MarkGltfSkeletons(const GltfDocument& document, Scene& scene);

}  // namespace posewire
