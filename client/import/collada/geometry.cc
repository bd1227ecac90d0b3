#include "client/import/collada/geometry.h"

#include <algorithm>
#include <span>
#include <vector>

#include "client/import/common/skinning.h"
#include "core/base/status.h"

namespace posewire {
namespace {

absl::Status AddPolylist(const std::vector<double>& sizes, std::span<const uint32_t> corners,
                         Mesh& mesh) {
  for (const double size : sizes) {
    if (AsIndex(size) > corners.size()) return BadAsset("its polygons lack corners");
    AddPolygon(corners.first(AsIndex(size)), mesh);
    corners = corners.subspan(AsIndex(size));
  }
  return absl::OkStatus();
}

void AddFaces(std::string_view kind, std::span<const uint32_t> corners, Mesh& mesh) {
  if (kind == "polygons" || kind == "trifans") AddPolygon(corners, mesh);
  if (kind != "triangles" && kind != "tristrips") return;
  const bool strip = kind == "tristrips";
  for (size_t i = 0; i + 2 < corners.size(); i += strip ? 1 : 3) {
    const size_t flip = strip ? i % 2 : 0;
    mesh.triangles.push_back({corners[i], corners[i + 1 + flip], corners[i + 2 - flip]});
  }
}

absl::Status AddPrimitive(ColladaDocument& document, pugi::xml_node primitive, Mesh& mesh) {
  const auto [stride, offset] = LayoutOf(document, primitive, "VERTEX");
  const std::string_view kind = primitive.name();
  for (const pugi::xml_node list : document.Children(primitive, "p")) {
    const std::vector<double> indices = document.NumbersIn(list);
    std::vector<uint32_t> corners;
    for (size_t i = offset; i < indices.size(); i += stride) corners.push_back(AsIndex(indices[i]));
    if (kind == "polylist") {
      return AddPolylist(document.NumbersIn(primitive.child("vcount")), corners, mesh);
    }
    AddFaces(kind, corners, mesh);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Mesh> ReadColladaGeometry(ColladaDocument& document, pugi::xml_node geometry) {
  if (geometry.empty()) return BadAsset("its geometry is not in the file");
  Mesh mesh;
  for (const pugi::xml_node xml : document.Children(geometry, "mesh")) {
    for (const pugi::xml_node part : document.Children(xml)) {
      if (std::string_view(part.name()) != "vertices") {
        POSEWIRE_RETURN_IF_ERROR(AddPrimitive(document, part, mesh));
        continue;
      }
      const auto& [numbers, names, stride] = document.Input(part, "POSITION");
      POSEWIRE_RETURN_IF_ERROR(document.budget().Require(2.0 * std::ssize(numbers)));
      for (size_t i = 0; i + 2 < numbers.size(); i += std::max<size_t>(stride, 3)) {
        mesh.vertices.push_back({.position = {numbers[i], numbers[i + 1], numbers[i + 2]}});
      }
    }
  }
  return mesh;
}

IndexLayout LayoutOf(ColladaDocument& document, pugi::xml_node element, std::string_view semantic) {
  IndexLayout layout;
  for (const pugi::xml_node input : document.Children(element, "input")) {
    const size_t offset = input.attribute("offset").as_uint();
    layout.stride = std::max(layout.stride, offset + 1);
    if (input.attribute("semantic").value() == semantic) layout.offset = offset;
  }
  return layout;
}

}  // namespace posewire
