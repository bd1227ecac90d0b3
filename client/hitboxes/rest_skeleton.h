// A rig's bones as they stand at rest.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/runtime/math/transform.h"
#include "posewire/v1/rig.pb.h"

namespace posewire {

struct RestBone {
  std::string name;
  std::optional<size_t> parent;
  std::vector<size_t> children;
  Affine to_model;
};

// In the rig's order, so each comes after its parent.
using RestSkeleton = std::vector<RestBone>;

RestSkeleton AtRest(const v1::Rig& rig);

}  // namespace posewire
