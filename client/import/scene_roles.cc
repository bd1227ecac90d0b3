#include "client/import/scene_roles.h"

#include <algorithm>
#include <array>
#include <utility>

#include "client/import/read_assets.h"

namespace posewire {

Armature ArmatureOf(const Scene& scene) {
  Armature armature;
  for (const SceneNode& node : scene.nodes)
    armature.Add(node.name, node.parent, node.rest, node.role);
  return armature;
}

absl::Status RoleAssigner::LoadMaps(std::span<const std::filesystem::path> paths,
                                    AssetByteSource source) {
  for (const std::filesystem::path& path : paths) {
    const absl::StatusOr<std::string> bytes = source(path);
    if (!bytes.ok()) return InAsset(path, bytes.status());
    absl::StatusOr<RoleMap> map = ParseRoleMap(*bytes);
    if (!map.ok()) return InAsset(path, map.status());
    maps_.push_back({path, *std::move(map)});
  }
  return absl::OkStatus();
}

RoleSearch RoleAssigner::Assign(const std::filesystem::path& asset, Scene& scene) {
  const Armature armature = ArmatureOf(scene);
  RoleBones stated;
  for (LoadedMap& loaded : maps_) {
    absl::StatusOr<RoleBones> roles = loaded.map.Apply(asset, armature);
    if (roles.ok() && stated.empty()) {
      stated = *std::move(roles);
      loaded.used = true;
      continue;
    }
    const ptrdiff_t found = std::ranges::count_if(loaded.map.bones, [&](const auto& entry) {
      return std::ranges::find(armature.names, entry.second) != armature.names.end();
    });
    if (found <= loaded.bones_found) continue;
    loaded.bones_found = found;
    loaded.misfit = roles.ok() ? "an earlier map fits " + asset.filename().string() + " already"
                               : std::string(roles.status().message());
  }
  for (int bone = 0; bone < armature.size(); ++bone) {
    const auto is_bone = [&](const auto& entry) { return entry.second == bone; };
    if (!armature.roles[bone].empty() && std::ranges::none_of(stated, is_bone)) {
      stated.emplace(armature.roles[bone], bone);
    }
  }

  RoleSearch search = FindRoles(armature, stated);
  if (!search.fault.empty() && !scene.clips.empty()) {
    // The zero pose of a capture may be no pose that a body can take.
    const SourceClip motion = MotionOf(scene.clips[0]);
    const std::array poses = {armature.Sample(motion, motion.length / 8),
                              armature.Sample(motion, motion.length / 2)};
    search = FindRoles(armature, stated, poses);
  }
  for (SceneNode& node : scene.nodes) node.role.clear();
  for (const auto& [role, bone] : search.roles) scene.nodes[bone].role = role;
  return search;
}

absl::Status RoleAssigner::CheckAllUsed() const {
  const auto unused = std::ranges::find(maps_, false, &LoadedMap::used);
  if (unused == maps_.end()) return absl::OkStatus();
  return InAsset(unused->path, BadAsset("this role map fits no asset: " + unused->misfit));
}

}  // namespace posewire
