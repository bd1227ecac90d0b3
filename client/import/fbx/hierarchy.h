// An FBX file's tree of nodes.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/common/scene.h"
#include "client/import/fbx/document.h"

namespace posewire {

struct FbxNode {
  const FbxObject* model = nullptr;
  int parent = kNoNode;
};

// Parents first, and siblings in the order of their connections.
absl::StatusOr<std::vector<FbxNode>> ReadFbxHierarchy(const FbxDocument& document,
                                                      std::vector<std::string>& notes);

}  // namespace posewire
