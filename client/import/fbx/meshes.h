// FBX's meshes, skins and blend shapes.
#pragma once

#include <map>

#include "client/import/common/asset_file.h"
#include "client/import/common/budget.h"
#include "client/import/common/scene.h"
#include "client/import/fbx/blend_shapes.h"
#include "client/import/fbx/document.h"

namespace posewire {

// The index of each model among the scene's nodes.
using FbxBones = std::map<const FbxObject*, int>;

void MarkFbxSkinJoints(const FbxDocument& document, const FbxBones& bones, Scene& scene);

// Gives a mesh for each material of each geometry. One that cannot be read is left out, with a
// warning.
void ReadFbxMeshes(const AssetFile& file, const FbxDocument& document, const FbxBones& bones,
                   const std::vector<FbxBlendShape>& shapes, WorkBudget& budget, Scene& scene);

}  // namespace posewire
