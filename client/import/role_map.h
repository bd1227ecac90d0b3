// Files that say which bone has which role.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/humanoid/roles.h"

namespace posewire {

struct RoleMap {
  // The roles in an asset's skeleton; or else why the map does not fit that asset.
  absl::StatusOr<RoleBones> Apply(const std::filesystem::path& asset,
                                  const Armature& armature) const;

  // Bones' names by their roles. An empty name takes the role away.
  std::map<std::string, std::string> bones;
  // If there are any, the map is only for assets with these file names.
  std::vector<std::string> assets;
};

// YAML or JSON: `hips: Pelvis`, and so on, and perhaps `assets: [hero.glb]`. A failure gives the
// line, but not the file.
absl::StatusOr<RoleMap> ParseRoleMap(std::string_view bytes);

// The text of a map for the user to finish, indented, with `?` for each bone that was not found.
std::string DraftRoleMap(const Armature& armature, Humanoid found);

}  // namespace posewire
