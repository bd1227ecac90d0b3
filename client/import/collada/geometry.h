// The shape of a Collada mesh.
#pragma once

#include "absl/status/statusor.h"
#include "client/import/collada/document.h"
#include "client/import/common/mesh.h"

namespace posewire {

// The positions and triangles of a `geometry` element, bound to nothing and with indices unchecked.
absl::StatusOr<Mesh> ReadColladaGeometry(ColladaDocument& document, pugi::xml_node geometry);

// Lists of indices interleave those of all of an element's inputs.
struct IndexLayout {
  size_t stride = 1;
  // Of the input that was asked for; less than the stride.
  size_t offset = 0;
};

IndexLayout LayoutOf(ColladaDocument& document, pugi::xml_node element, std::string_view semantic);

}  // namespace posewire
