// FBX's takes, which the file calls animation stacks.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/common/baking.h"
#include "client/import/fbx/document.h"
#include "client/import/fbx/property.h"

namespace posewire {

// One without channels gives the rest pose.
struct FbxTake {
  // `otherwise` is its value if the file states none.
  FbxProperty Property(const FbxObject& object, std::string_view property,
                       const Vec3& otherwise = {}) const;

  std::string name;
  Timeline timeline;
  // By object and property, from the lowest layer up.
  std::map<std::pair<const FbxObject*, std::string_view>, std::vector<FbxChannel>> channels;
};

struct FbxAnimation {
  // In the file's order, without those that move neither a node nor a blend shape.
  std::vector<FbxTake> takes;
  int idle_takes = 0;
  // What the takes' channels point to.
  std::map<const FbxObject*, Spline> curves;
};

absl::StatusOr<FbxAnimation> ReadFbxAnimation(const FbxDocument& document, WorkBudget& budget);

}  // namespace posewire
