#include "client/import/role_map.h"

#include <algorithm>
#include <set>
#include <variant>

#include "absl/strings/str_cat.h"
#include "client/import/common/scene.h"
#include "client/text/syntax_tree.h"
#include "client/text/yaml.h"
#include "core/base/names.h"

namespace posewire {
namespace {

bool IsRoleName(const std::string& role) {
  return !role.empty() &&
         role.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
}

// Empty if the member is sound.
std::string ReadRoleMember(const std::string& key, const text::SyntaxRef& value, RoleMap& map) {
  using Kind = text::SyntaxNode::Kind;
  if (key == "assets") {
    for (const text::SyntaxRef& item :
         value->kind == Kind::kList ? value->items : std::vector{value}) {
      if (item->kind != Kind::kScalar) return "`assets` is a list of file names";
      map.assets.push_back(item->scalar);
    }
    return "";
  }
  if (!IsRoleName(key)) {
    return Quoted(key) + " is no role: roles have small letters, digits and _, as in `left_hand`";
  }
  if (value->kind != Kind::kScalar) return key + " needs a bone's name, or \"\" for none";
  for (const auto& [role, bone] : map.bones) {
    if (role == key) return key + " is given twice";
    if (!bone.empty() && bone == value->scalar) return Quoted(bone) + " is " + role + " already";
  }
  map.bones[key] = value->scalar;
  return "";
}

}  // namespace

absl::StatusOr<RoleBones> RoleMap::Apply(const std::filesystem::path& asset,
                                         const Armature& armature) const {
  if (!assets.empty() && std::ranges::count(assets, asset.filename().string()) == 0) {
    return absl::NotFoundError("its `assets` do not name " + Quoted(asset.filename().string()));
  }
  NameTable names;
  for (const std::string& name : armature.names) names.Add(name);
  names.AcceptBareBoneNames();
  RoleBones roles;
  std::set<int> taken;
  for (const auto& [role, name] : bones) {
    const int bone = roles[role] = name.empty() ? kNoBone : FindName(names, name).value_or(kNoBone);
    if (name.empty() || (bone != kNoBone && taken.insert(bone).second)) continue;
    return absl::NotFoundError(absl::StrCat(
        role, ": ", asset.filename().string(), " has ",
        bone == kNoBone ? UnknownName("bone", name, armature.names) : "that bone in another role"));
  }
  return roles;
}

absl::StatusOr<RoleMap> ParseRoleMap(std::string_view bytes) {
  constexpr size_t kMostRoles = 4096;
  const text::Document document = text::ReadDocument(bytes);
  const auto fail = [&](size_t offset, const std::string& message) {
    const auto line = std::ranges::count(std::string_view(document.text).substr(0, offset), '\n');
    return BadAsset(absl::StrCat("line ", line + 1, ": ", message));
  };
  if (const auto* error = std::get_if<text::SyntaxError>(&document.syntax)) {
    return fail(error->offset, error->message);
  }
  const text::SyntaxNode& root = *std::get<text::SyntaxRef>(document.syntax);
  if (root.members.empty() || root.members.size() > kMostRoles) {
    return fail(root.offset, "a role map has from 1 to 4096 lines such as `hips: Pelvis`");
  }
  RoleMap map;
  for (const auto& [key, value] : root.members) {
    const std::string fault = ReadRoleMember(key->scalar, value, map);
    if (!fault.empty()) return fail(key->offset, fault);
  }
  return map;
}

std::string DraftRoleMap(const Armature& armature, Humanoid found) {
  std::string draft;
  for (const auto& [role, bone] : found.Roles()) {
    absl::StrAppend(&draft, "\n  ", role, ": ",
                    *bone == kNoBone ? "?" : text::InlineYaml(armature.names[*bone]));
  }
  return draft;
}

}  // namespace posewire
