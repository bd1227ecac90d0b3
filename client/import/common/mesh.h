// The surface that a skeleton moves.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/runtime/math/transform.h"

namespace posewire {

// Triangles bound to bones. In a pose, a vertex stands at the weighted sum, over its influences, of
// (the bone's model transform) * (the joint's `to_bone`) * (the vertex's position).
struct Mesh {
  struct Joint {
    // Index into the rig's bones.
    int bone = 0;
    // From the mesh's space to the bone's: the inverse bind matrix.
    Affine to_bone;
  };

  struct Influence {
    // Index into `joints`.
    uint32_t joint = 0;
    float weight = 0;
  };

  struct Vertex {
    Vec3 position;
    // Heaviest first. The weights sum to 1.
    std::array<Influence, 4> influences;
  };

  // The basics of a glTF material. The defaults are grey clay.
  struct Material {
    // Linear red, green, blue and alpha.
    std::array<float, 4> colour = {0.5F, 0.5F, 0.5F, 1};
    float metallic = 0;
    float roughness = 0.7F;
    // Alpha counts only if it is blended, or has a cutoff above 0.
    bool blended = false;
    float alpha_cutoff = 0;
    // The colour is multiplied by an image, whose file is `image` if that could be read.
    bool textured = false;
    std::shared_ptr<const std::string> image;
  };

  // Moves some vertices, before skinning, by their offsets times its weight.
  struct MorphTarget {
    struct Driver {
      std::string curve;
      float factor = 1;
    };

    struct Offset {
      uint32_t vertex = 0;
      std::array<float, 3> by{};
    };

    // The weight is the sum of these curves times their factors; with none of them, `rest_weight`.
    std::vector<Driver> drivers;
    float rest_weight = 0;
    std::vector<Offset> offsets;
    // In a glTF file: its node, and its place among that node's targets.
    int node = -1;
    int index = 0;
  };

  std::string name;
  // It hangs on one bone rather than being skinned, as a weapon or a robot's limb does.
  bool rigid = false;
  std::vector<Joint> joints;
  std::vector<Vertex> vertices;
  // Indices into `vertices`.
  std::vector<std::array<uint32_t, 3>> triangles;

  // From glTF and FBX. Each is empty, or has three numbers for every vertex; `uvs` has two.
  std::vector<float> normals;
  std::vector<float> colours;
  std::vector<float> uvs;
  Material material;
  std::vector<MorphTarget> morph_targets;
};

}  // namespace posewire
