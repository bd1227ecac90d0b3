// Gives bones their roles.
#pragma once

#include <map>
#include <span>
#include <string>

#include "client/humanoid/humanoid.h"

namespace posewire {

// Bones by their roles. kNoBone says that no bone has the role.
using RoleBones = std::map<std::string, int>;

struct RoleSearch {
  // For a humanoid, all that were found. Otherwise only those that were stated.
  RoleBones roles;
  // As much of a humanoid as was found.
  Humanoid body;
  // Why that is no humanoid; empty if it is one.
  std::string fault;
};

// Takes the `stated` roles as they are, and finds the others by name, or else by the skeleton's
// shape at rest or in `other_poses`. The armature's own roles are not read.
RoleSearch FindRoles(const Armature& armature, const RoleBones& stated,
                     std::span<const LocalTransforms> other_poses = {});

}  // namespace posewire
