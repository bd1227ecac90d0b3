// What a Collada file's channels animate.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/collada/document.h"
#include "client/import/common/spline.h"

namespace posewire {

// Drives some neighbouring numbers of one of a node's transform elements.
struct ColladaChannel {
  pugi::xml_node transform;
  size_t first = 0;
  // One for each number; at least one.
  std::vector<Spline> splines;
};

// By their elements, all the channels that move a node. Warns of those that drive a morph weight or
// some other part of a node. The rest are for materials, lights and the like.
absl::StatusOr<std::map<pugi::xml_node, ColladaChannel>> ReadColladaChannels(
    ColladaDocument& document, std::vector<std::string>& warnings);

// The `channel` elements in an animation or a library of them, however nested.
std::vector<pugi::xml_node> ChannelsWithin(ColladaDocument& document, pugi::xml_node animation);

}  // namespace posewire
