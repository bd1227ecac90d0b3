#include "client/import/fbx/hierarchy.h"

#include <map>

#include "core/base/names.h"

namespace posewire {
namespace {

// Each once, in the order of the file's objects and with the scene first.
std::vector<const FbxObject*> ParentsOf(const FbxObject& model, const FbxDocument& document) {
  std::map<const FbxRecord*, const FbxObject*> ordered;
  for (const auto& [object, property] : model.targets) {
    if (!property.empty()) continue;
    if (object == &document.scene()) ordered[nullptr] = object;
    if (object->kind() == "Model") ordered[object->record] = object;
  }
  std::vector<const FbxObject*> parents;
  parents.reserve(ordered.size());
  for (const auto& [record, parent] : ordered) parents.push_back(parent);
  return parents;
}

}  // namespace

absl::StatusOr<std::vector<FbxNode>> ReadFbxHierarchy(const FbxDocument& document,
                                                      std::vector<std::string>& notes) {
  // The nodes that are not listed yet.
  std::map<const FbxObject*, const FbxObject*> parents;
  std::vector<const FbxObject*> loose;
  std::vector<std::string> viewports;
  std::vector<std::string> instanced;
  for (const FbxObject& object : document.objects()) {
    if (object.kind() != "Model") continue;
    const std::vector<const FbxObject*> above = ParentsOf(object, document);
    const FbxObject* parent = above.empty() ? nullptr : above.back();
    if (above.size() > 1) instanced.push_back(object.name);
    // MotionBuilder saves the cameras of its own windows.
    if (parent == nullptr && object.subclass().starts_with("Camera") &&
        object.Members("Model").empty()) {
      viewports.push_back(object.name);
      continue;
    }
    parents[&object] = parent == nullptr ? &document.scene() : parent;
    if (parent == nullptr) loose.push_back(&object);
  }
  if (!instanced.empty()) {
    notes.push_back("kept only the last of the several parents of " + SomeNames(instanced));
  }
  if (!viewports.empty()) {
    notes.push_back("skipped the cameras that are not in its scene: " + SomeNames(viewports));
  }

  std::vector<FbxNode> nodes;
  std::vector<FbxNode> pending;
  const auto queue = [&](const std::vector<const FbxObject*>& children, int parent) {
    for (size_t i = children.size(); i-- > 0;) pending.push_back({children[i], parent});
  };
  queue(loose, kNoNode);
  queue(document.scene().Members("Model"), kNoNode);
  while (!pending.empty()) {
    const FbxNode node = pending.back();
    pending.pop_back();
    const FbxObject* above = node.parent == kNoNode ? &document.scene() : nodes[node.parent].model;
    const auto found = parents.find(node.model);
    if (found == parents.end() || found->second != above) continue;
    parents.erase(found);
    queue(node.model->Members("Model"), static_cast<int>(nodes.size()));
    nodes.push_back(node);
  }
  for (const FbxObject& object : document.objects()) {
    if (!parents.contains(&object)) continue;
    return BadAsset("the nodes form a cycle at or above " + Quoted(object.name));
  }
  return nodes;
}

}  // namespace posewire
