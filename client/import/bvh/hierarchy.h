// The HIERARCHY section of a BVH file.
#pragma once

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/common/scene.h"

namespace posewire {

// One column of the frames.
struct BvhChannel {
  int node = 0;
  v1::Property property = v1::PROPERTY_UNSPECIFIED;
  // 0 to 2, for X to Z.
  int axis = 0;
};

// Takes the section off the text, up to and with the word MOTION, and adds its joints and end sites
// to the scene. The channels of one joint are neighbours.
absl::StatusOr<std::vector<BvhChannel>> ReadBvhHierarchy(std::string_view& text, Scene& scene);

}  // namespace posewire
