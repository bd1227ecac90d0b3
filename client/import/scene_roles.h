// Gives the bones of each file their roles.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "client/import/common/file.h"
#include "client/import/common/scene.h"
#include "client/import/role_map.h"

namespace posewire {

// Of a scene that has been through KeepBones.
Armature ArmatureOf(const Scene& scene);

class RoleAssigner {
 public:
  // A failure starts with the map's path.
  absl::Status LoadMaps(std::span<const std::filesystem::path> paths, AssetByteSource source);

  // Roles come from the first map that fits, then from the file itself, then from the bones' names
  // and places. The scene has been through KeepBones and CheckNumbers.
  RoleSearch Assign(const std::filesystem::path& asset, Scene& scene);

  // Fails, with its path and the reason, for the first map that has fitted no asset.
  absl::Status CheckAllUsed() const;

 private:
  struct LoadedMap {
    std::filesystem::path path;
    RoleMap map;
    bool used = false;
    // Why it does not fit the asset that has most of its bones, and how many that has.
    std::string misfit;
    ptrdiff_t bones_found = -1;
  };

  std::vector<LoadedMap> maps_;
};

}  // namespace posewire
