// Proposes hitboxes for a character.
#pragma once

#include <span>
#include <vector>

#include "client/import/common/mesh.h"
#include "posewire/v1/graph.pb.h"
#include "posewire/v1/rig.pb.h"

namespace posewire {

struct HitboxProposal {
  // In the order of their bones, and named after them. Lengths are rounded for a person to edit.
  std::vector<v1::Hitbox> hitboxes;
  // False if there was no mesh to measure, so that thickness is a guess from the bones' lengths.
  bool fitted_to_mesh = false;
};

// One shape for each bone that carries a fair share of the body; small parts such as fingers go
// into their parent's. `rig` and `meshes` are as ImportAssets gives them. Rigid meshes, which are
// mostly props, count only where nothing is skinned.
HitboxProposal FitHitboxes(const v1::Rig& rig, std::span<const Mesh> meshes);

}  // namespace posewire
