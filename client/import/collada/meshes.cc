#include "client/import/collada/meshes.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "client/import/collada/geometry.h"
#include "client/import/common/skinning.h"
#include "core/base/status.h"

namespace posewire {
namespace {

// The identity if there are too few numbers.
Affine MatrixAt(const std::vector<double>& numbers, size_t index) {
  TransformNumbers matrix{};
  if (numbers.size() < (index + 1) * matrix.size()) return {};
  std::copy_n(numbers.data() + index * matrix.size(), matrix.size(), matrix.begin());
  return MatrixOfTransform("matrix", matrix);
}

class ColladaMeshReader {
 public:
  ColladaMeshReader(ColladaDocument& document, std::span<const ColladaNode> nodes, bool wanted,
                    Scene& scene)
      : document_(document), nodes_(nodes), wanted_(wanted), scene_(scene) {
    for (const char* attribute : {"sid", "id", "name"}) {
      for (int i = 0; i < std::ssize(nodes); ++i) {
        called_[nodes[i].xml.attribute(attribute).value()].push_back(i);
      }
    }
  }

  absl::Status Add(int node, pugi::xml_node instance) {
    const std::string_view kind = instance.name();
    if (kind != "instance_geometry" && kind != "instance_controller") return absl::OkStatus();
    std::string_view url = instance.attribute("url").value();
    const pugi::xml_node skin =
        kind == "instance_controller" ? Controller(url, "skin") : pugi::xml_node();
    POSEWIRE_ASSIGN_OR_RETURN(const std::vector<int> joints, FindJoints(skin, instance));
    if (!wanted_) return absl::OkStatus();
    if (!skin.empty()) url = skin.attribute("source").value();
    // A morph's own source is its base shape.
    if (const pugi::xml_node morph = Controller(url, "morph"); !morph.empty()) {
      url = morph.attribute("source").value();
    }
    POSEWIRE_ASSIGN_OR_RETURN(Mesh mesh,
                              ReadColladaGeometry(document_, document_.Find("geometry", url)));
    mesh.name = scene_.nodes[node].name;
    POSEWIRE_RETURN_IF_ERROR(AddSkin(skin, joints, mesh));
    BindLooseVertices({.bone = node}, mesh);
    POSEWIRE_RETURN_IF_ERROR(document_.budget().Require(50.0 + std::ssize(mesh.name)));
    POSEWIRE_RETURN_IF_ERROR(FinishMesh(mesh));
    if (!mesh.triangles.empty()) scene_.meshes.push_back(std::move(mesh));
    return absl::OkStatus();
  }

 private:
  pugi::xml_node First(pugi::xml_node parent, std::string_view kind) {
    const std::vector<pugi::xml_node> children = document_.Children(parent, kind);
    return children.empty() ? pugi::xml_node() : children.front();
  }

  pugi::xml_node Controller(std::string_view url, std::string_view kind) {
    return First(document_.Find("controller", url), kind);
  }

  // Skeletons may share names, so the instance says below which nodes to look first.
  absl::StatusOr<std::vector<int>> FindJoints(pugi::xml_node skin, pugi::xml_node instance) {
    std::set<pugi::xml_node> roots;
    for (const pugi::xml_node skeleton : document_.Children(instance, "skeleton")) {
      roots.insert(document_.Find("node", skeleton.child_value()));
    }
    const auto in_skeleton = [&](int node) {
      for (; node != kNoNode && document_.budget().Spend(1); node = scene_.nodes[node].parent) {
        if (roots.contains(nodes_[node].xml)) return true;
      }
      return false;
    };
    std::vector<int> joints;
    for (const std::string_view name : document_.Input(First(skin, "joints"), "JOINT").names) {
      POSEWIRE_RETURN_IF_ERROR(document_.budget().Require(20));
      const auto called = called_.find(name);
      if (called == called_.end()) return BadAsset("it is skinned to a bone that is missing");
      const auto own = std::ranges::find_if(called->second, in_skeleton);
      joints.push_back(own == called->second.end() ? called->second.front() : *own);
      scene_.nodes[joints.back()].joint = true;
    }
    return joints;
  }

  absl::Status AddSkin(pugi::xml_node skin, const std::vector<int>& joints, Mesh& mesh) {
    const Affine shape = MatrixAt(document_.NumbersIn(First(skin, "bind_shape_matrix")), 0);
    for (Mesh::Vertex& vertex : mesh.vertices)
      vertex.position = TransformPoint(shape, vertex.position);
    const auto& binds = document_.Input(First(skin, "joints"), "INV_BIND_MATRIX").numbers;
    if (binds.size() < 16 * joints.size()) return BadAsset("its skin lacks bind matrices");
    for (size_t i = 0; i < joints.size(); ++i)
      mesh.joints.push_back({joints[i], MatrixAt(binds, i)});

    const pugi::xml_node table = First(skin, "vertex_weights");
    const std::vector<double>& weights = document_.Input(table, "WEIGHT").numbers;
    const std::vector<double> counts = document_.NumbersIn(First(table, "vcount"));
    const std::vector<double> indices = document_.NumbersIn(First(table, "v"));
    const auto [stride, joint_offset] = LayoutOf(document_, table, "JOINT");
    const size_t weight_offset = LayoutOf(document_, table, "WEIGHT").offset;
    size_t at = 0;
    for (size_t vertex = 0; vertex < std::min(counts.size(), mesh.vertices.size()); ++vertex) {
      for (uint32_t i = 0; i < AsIndex(counts[vertex]); ++i, at += stride) {
        if (at + stride > indices.size() ||
            AsIndex(indices[at + weight_offset]) >= weights.size()) {
          return BadAsset("its skin's weights are damaged");
        }
        // -1 binds to no joint.
        if (indices[at + joint_offset] < 0) continue;
        AddInfluence({AsIndex(indices[at + joint_offset]),
                      static_cast<float>(weights[AsIndex(indices[at + weight_offset])])},
                     mesh.vertices[vertex]);
      }
    }
    return absl::OkStatus();
  }

  ColladaDocument& document_;
  std::span<const ColladaNode> nodes_;
  bool wanted_;
  Scene& scene_;
  // The nodes with a word as their sid, then as their id, then as their name.
  std::map<std::string_view, std::vector<int>> called_;
};

}  // namespace

void ReadColladaMeshes(ColladaDocument& document, std::span<const ColladaNode> nodes, bool wanted,
                       Scene& scene) {
  ColladaMeshReader reader(document, nodes, wanted, scene);
  MeshFaults faults;
  for (int node = 0; node < std::ssize(nodes); ++node) {
    for (const pugi::xml_node instance : document.Children(nodes[node].xml)) {
      faults.Add(node, reader.Add(node, instance));
      if (!document.budget().Spend(0)) break;
    }
  }
  if (wanted) faults.Warn(scene);
}

}  // namespace posewire
