// The character's meshes, made of tubes.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "client/demo/skeleton.h"

namespace posewire::demo {

enum class Material : uint8_t { kSteel, kGold, kTunic, kMail, kLeather, kPlume, kShadow };

// A level slice of a tube: a rounded outline around its Y axis.
struct Ring {
  double y = 0;
  // From the centre, along X and along Z.
  double width = 0;
  double depth = 0;
  // Moves the centre along Z.
  double forward = 0;
  // The share of the ring's weight that goes to another bone than the tube's.
  Bone other = kRoot;
  double share = 0;
};

struct Tube {
  Material material = Material::kSteel;
  Bone bone = kRoot;
  // In rising order of `y`. Both ends are closed.
  std::vector<Ring> rings;
  // Places the tube in its bone's space.
  Transform frame;
  int sides = 20;
  // From 0 for an ellipse toward 1 for a rectangle.
  double squareness = 0;
  // Each half gives its rings' shares to the thigh under it.
  bool skirt = false;
};

struct Vertex {
  // In the rest pose's model space.
  Vec3 position;
  Vec3 normal;
  Bone bone = kRoot;
  Bone other = kRoot;
  double share = 0;
};

struct Surface {
  std::vector<Vertex> vertices;
  // Three a triangle, counter-clockwise from outside.
  std::vector<uint16_t> indices;
};

using Surfaces = std::map<Material, Surface>;

Surfaces Loft(std::span<const Tube> tubes);

Surfaces Body();
// All on the sword's bone.
Surfaces Sword();

}  // namespace posewire::demo
