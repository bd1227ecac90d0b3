// A Collada file's tree of nodes, each placed by a list of transform elements.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/collada/document.h"
#include "client/import/common/scene.h"

namespace posewire {

// Enough for any transform element.
using TransformNumbers = std::array<double, 16>;

// How many numbers a transform element of this kind has; 0 if it is none.
size_t TransformSize(std::string_view kind);

Affine MatrixOfTransform(std::string_view kind, const TransformNumbers& numbers);

struct ColladaNode {
  struct Element {
    pugi::xml_node xml;
    TransformNumbers numbers{};
  };

  pugi::xml_node xml;
  // Outermost first.
  std::vector<Element> transforms;
  Affine rest;
};

// Adds the nodes of the file's scene, depth first, and gives one of these for each. An instance of
// a node is a copy of it and its children.
absl::StatusOr<std::vector<ColladaNode>> ReadColladaNodes(ColladaDocument& document, Scene& scene);

}  // namespace posewire
