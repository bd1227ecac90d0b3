#include "client/import/common/skinning.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "core/base/messages.h"

namespace posewire {
namespace {

bool WithinRange(const Vec3& v) {
  return std::abs(v.x) <= kLargestCoordinate && std::abs(v.y) <= kLargestCoordinate &&
         std::abs(v.z) <= kLargestCoordinate;
}

}  // namespace

absl::Status CheckBindMatrices(const Mesh& mesh) {
  for (const Mesh::Joint& joint : mesh.joints) {
    const Affine& m = joint.to_bone;
    if (!std::ranges::all_of(std::array{m.x, m.y, m.z, m.position}, WithinRange)) {
      return BadAsset("a bind matrix is not finite, or is beyond 1e9");
    }
  }
  return absl::OkStatus();
}

void AddPolygon(std::span<const uint32_t> corners, Mesh& mesh) {
  for (size_t i = 2; i < corners.size(); ++i) {
    mesh.triangles.push_back({corners[0], corners[i - 1], corners[i]});
  }
}

void BindLooseVertices(const Mesh::Joint& joint, Mesh& mesh) {
  mesh.rigid = mesh.joints.empty();
  const auto index = static_cast<uint32_t>(mesh.joints.size());
  for (Mesh::Vertex& vertex : mesh.vertices) {
    if (vertex.influences.front().weight > 0) continue;
    vertex.influences.front() = {index, 1};
    if (mesh.joints.size() == index) mesh.joints.push_back(joint);
  }
}

void AddInfluence(Mesh::Influence influence, Mesh::Vertex& vertex) {
  if (!(influence.weight > vertex.influences.back().weight)) return;
  for (Mesh::Influence& held : vertex.influences) {
    if (influence.weight > held.weight) std::swap(influence, held);
  }
}

void AddMorphOffset(uint32_t vertex, const Vec3& by, Mesh::MorphTarget& target) {
  if (by == Vec3{} || !WithinRange(by)) return;
  target.offsets.push_back(
      {vertex, {static_cast<float>(by.x), static_cast<float>(by.y), static_cast<float>(by.z)}});
}

absl::Status FinishMesh(Mesh& mesh) {
  POSEWIRE_RETURN_IF_ERROR(CheckBindMatrices(mesh));
  for (Mesh::Vertex& vertex : mesh.vertices) {
    if (vertex.influences.front().weight == 0) vertex.influences.front().weight = 1;
    float sum = 0;
    for (const Mesh::Influence& influence : vertex.influences) {
      if (influence.joint >= mesh.joints.size())
        return BadAsset("a vertex's joint is out of range");
      sum += influence.weight;
    }
    if (!WithinRange(vertex.position) || !std::isfinite(sum)) {
      return BadAsset("a vertex is not finite, or is beyond 1e9");
    }
    for (Mesh::Influence& influence : vertex.influences) influence.weight /= sum;
  }
  for (const auto& triangle : mesh.triangles) {
    if (std::ranges::max(triangle) >= mesh.vertices.size()) {
      return BadAsset("a triangle's vertex is out of range");
    }
  }
  return absl::OkStatus();
}

void MeshFaults::Add(int node, const absl::Status& status) {
  if (!status.ok()) nodes_by_cause_[std::string(status.message())].push_back(node);
}

void MeshFaults::Warn(Scene& scene) const {
  for (const auto& [cause, nodes] : nodes_by_cause_) {
    std::vector<std::string> names;
    for (const int node : nodes) {
      const std::string& name = scene.nodes[node].name;
      names.push_back(name.empty() ? absl::StrCat("node_", node) : name);
    }
    scene.warnings.push_back(absl::StrCat("left out the mesh of ", SomeNames(names), ": ", cause));
  }
}

}  // namespace posewire
