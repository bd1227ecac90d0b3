// FBX's meshes and skins.
#pragma once

#include <map>

#include "client/import/common/budget.h"
#include "client/import/common/scene.h"
#include "client/import/fbx/document.h"

namespace posewire {

// The index of each model among the scene's nodes.
using FbxBones = std::map<const FbxObject*, int>;

void MarkFbxSkinJoints(const FbxDocument& document, const FbxBones& bones, Scene& scene);

// A mesh that cannot be read is left out, with a warning.
void ReadFbxMeshes(const FbxDocument& document, const FbxBones& bones, WorkBudget& budget,
                   Scene& scene);

}  // namespace posewire
