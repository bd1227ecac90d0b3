// Gathering a mesh's influences, and checking the result.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "client/import/common/scene.h"

namespace posewire {

// A number that is no index becomes one that is out of range.
inline uint32_t AsIndex(double number) {
  return number >= 0 && number < UINT32_MAX ? static_cast<uint32_t>(number) : UINT32_MAX;
}

// As a fan of triangles.
void AddPolygon(std::span<const uint32_t> corners, Mesh& mesh);

// Hangs the vertices that have no influence on this joint. A mesh without joints becomes rigid.
void BindLooseVertices(const Mesh::Joint& joint, Mesh& mesh);

// Keeps the influence if it is among the vertex's heaviest.
void AddInfluence(Mesh::Influence influence, Mesh::Vertex& vertex);

// Leaves out an offset that is zero, or out of range.
void AddMorphOffset(uint32_t vertex, const Vec3& by, Mesh::MorphTarget& target);

absl::Status CheckBindMatrices(const Mesh& mesh);

// Makes each vertex's weights sum to 1; one without any follows the first joint. Fails on an index
// or a number that is out of range.
absl::Status FinishMesh(Mesh& mesh);

// The nodes whose meshes were left out, gathered into one warning for each cause.
class MeshFaults {
 public:
  // Ignores a status that is OK.
  void Add(int node, const absl::Status& status);
  void Warn(Scene& scene) const;

 private:
  std::map<std::string, std::vector<int>> nodes_by_cause_;
};

}  // namespace posewire
