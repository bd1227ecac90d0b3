#include "client/import/fbx/polygons.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "client/import/common/skinning.h"
#include "core/base/messages.h"

namespace posewire {
namespace {

struct PolygonCorner {
  uint32_t point = 0;
  // Places among the geometry's corners and polygons.
  size_t index = 0;
  size_t polygon = 0;
};

// The last corner of each polygon has its bits inverted.
std::vector<PolygonCorner> CornersOf(const FbxRecord& geometry) {
  std::vector<PolygonCorner> corners;
  size_t polygon = 0;
  for (const double number : geometry.Child("PolygonVertexIndex").numbers) {
    corners.push_back({AsIndex(number < 0 ? -number - 1 : number), corners.size(), polygon});
    if (number < 0) ++polygon;
  }
  while (!corners.empty() && corners.back().polygon == polygon) corners.pop_back();
  return corners;
}

// `width` numbers for each corner, or none if the layer lacks any. `index_name` is the array that
// an indexed layer goes through.
std::vector<float> ReadLayer(const FbxRecord& layer, std::string_view name,
                             std::string_view index_name, size_t width,
                             std::span<const PolygonCorner> corners) {
  const std::vector<double>& values = layer.Child(name).numbers;
  const std::vector<double>& indices = layer.Child(index_name).numbers;
  const std::string_view mapping = layer.Child("MappingInformationType").Text(0);
  const bool indexed =
      layer.Child("ReferenceInformationType").Text(0) != "Direct" && !indices.empty();
  std::vector<float> numbers;
  for (const PolygonCorner& corner : corners) {
    size_t item = 0;
    if (mapping == "ByPolygonVertex") item = corner.index;
    if (mapping == "ByPolygon") item = corner.polygon;
    if (mapping.starts_with("ByVert")) item = corner.point;
    if (indexed && item >= indices.size()) return {};
    // Maya gives a corner without a UV the index -1.
    if (indexed) item = AsIndex(std::max(indices[item], 0.0));
    if (item >= values.size() / width) return {};
    for (const double value : std::span(values).subspan(item * width, width)) {
      if (!(std::abs(value) <= kLargestCoordinate)) return {};
      numbers.push_back(static_cast<float>(value));
    }
  }
  return numbers;
}

// Corners that are equal in all of this share a vertex.
struct CornerLook {
  auto operator<=>(const CornerLook&) const = default;

  uint32_t point = 0;
  std::array<float, 3> normal{};
  std::array<float, 2> uv{};
};

class PolygonSplitter {
 public:
  PolygonSplitter(const Mesh& points, const FbxRecord& geometry, const Affine& geometric,
                  std::span<const PolygonCorner> corners)
      : points_(points),
        geometric_(geometric),
        normals_(
            ReadLayer(geometry.Child("LayerElementNormal"), "Normals", "NormalsIndex", 3, corners)),
        uvs_(ReadLayer(geometry.Child("LayerElementUV"), "UV", "UVIndex", 2, corners)) {}

  // `corners` are those of whole polygons.
  Mesh Part(std::span<const PolygonCorner> corners, const FbxMaterial& material) const {
    Mesh mesh{.name = points_.name,
              .rigid = points_.rigid,
              .joints = points_.joints,
              .material = material.finish};
    if (uvs_.empty()) mesh.material.image = nullptr;
    VertexNumbers numbers;
    for (const PolygonCorner& corner : corners) numbers[LookOf(corner)] = 0;
    for (auto& [look, number] : numbers) {
      number = mesh.vertices.size();
      AddVertex(look, material, mesh);
    }
    std::vector<uint32_t> polygon;
    for (size_t i = 0; i < corners.size(); ++i) {
      polygon.push_back(numbers.at(LookOf(corners[i])));
      if (i + 1 < corners.size() && corners[i + 1].polygon == corners[i].polygon) continue;
      AddPolygon(polygon, mesh);
      polygon.clear();
    }
    for (const Mesh::MorphTarget& target : points_.morph_targets) CopyTarget(target, numbers, mesh);
    return mesh;
  }

 private:
  using VertexNumbers = std::map<CornerLook, uint32_t>;

  CornerLook LookOf(const PolygonCorner& corner) const {
    CornerLook look{corner.point};
    if (!normals_.empty()) std::copy_n(&normals_[3 * corner.index], 3, look.normal.begin());
    if (!uvs_.empty()) std::copy_n(&uvs_[2 * corner.index], 2, look.uv.begin());
    return look;
  }

  void AddVertex(const CornerLook& look, const FbxMaterial& material, Mesh& mesh) const {
    mesh.vertices.push_back(points_.vertices[look.point]);
    if (!normals_.empty()) {
      // Cofactors keep it square to the surface under any scale.
      const Affine& m = geometric_;
      const Vec3 n =
          NormalizedOr(Cross(m.y, m.z) * look.normal[0] + Cross(m.z, m.x) * look.normal[1] +
                           Cross(m.x, m.y) * look.normal[2],
                       {0, 1, 0});
      for (const double part : {n.x, n.y, n.z}) mesh.normals.push_back(static_cast<float>(part));
    }
    if (uvs_.empty()) return;
    const Vec3 uv = Vec3{look.uv[0], look.uv[1], 0} * material.uv_scale + material.uv_offset;
    // FBX's V runs up the image, and glTF's down.
    for (const double part : {uv.x, 1 - uv.y}) {
      mesh.uvs.push_back(std::abs(part) <= kLargestCoordinate ? static_cast<float>(part) : 0);
    }
  }

  static void CopyTarget(const Mesh::MorphTarget& target, const VertexNumbers& numbers,
                         Mesh& mesh) {
    Mesh::MorphTarget copy{target.drivers, target.rest_weight};
    for (const auto& [point, by] : target.offsets) {
      for (auto vertex = numbers.lower_bound({point, {-INFINITY}});
           vertex != numbers.end() && vertex->first.point == point; ++vertex) {
        copy.offsets.push_back({vertex->second, by});
      }
    }
    if (!copy.offsets.empty()) mesh.morph_targets.push_back(std::move(copy));
  }

  const Mesh& points_;
  const Affine& geometric_;
  // By corner.
  std::vector<float> normals_;
  std::vector<float> uvs_;
};

}  // namespace

absl::StatusOr<std::vector<Mesh>> SplitFbxPolygons(const Mesh& points, const FbxRecord& geometry,
                                                   const Affine& geometric,
                                                   std::span<const FbxMaterial> materials,
                                                   WorkBudget& budget) {
  const std::vector<PolygonCorner> corners = CornersOf(geometry);
  const std::vector<double>& choices =
      geometry.Child("LayerElementMaterial").Child("Materials").numbers;
  std::map<size_t, std::vector<PolygonCorner>> by_material;
  for (const PolygonCorner& corner : corners) {
    if (corner.point >= points.vertices.size())
      return BadAsset("a triangle's vertex is out of range");
    // A lone choice is for every polygon.
    const size_t choice =
        choices.empty() ? 0 : AsIndex(choices[std::min(corner.polygon, choices.size() - 1)]);
    by_material[choice < materials.size() ? choice : 0].push_back(corner);
  }
  size_t shared = points.name.size() + 12 * points.joints.size();
  for (const Mesh::MorphTarget& target : points.morph_targets) shared += 1 + target.offsets.size();

  const PolygonSplitter splitter(points, geometry, geometric, corners);
  std::vector<Mesh> parts;
  for (const auto& [choice, own] : by_material) {
    const size_t work = shared + own.size() * (4 + points.morph_targets.size() / 8);
    POSEWIRE_RETURN_IF_ERROR(budget.Require(static_cast<double>(work)));
    Mesh part = splitter.Part(own, materials.empty() ? FbxMaterial{} : materials[choice]);
    if (!part.triangles.empty()) parts.push_back(std::move(part));
  }
  return parts;
}

}  // namespace posewire
